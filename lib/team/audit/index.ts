// Puts events into words, and lists, exports and verifies the log.
export { describeCheck, describeRefresh, nameSource } from "./context-wording";
export { exportAudit } from "./export";
export { KINDS } from "./kinds";
export { type AuditFilter, auditFilter, type AuditPage, listAudit } from "./list";
export { namePeople } from "./people";
export { type AuditRow, toAuditRows } from "./rows";
export { describePassedOver, describeStanding, nameTier } from "./tier-wording";
export type { ChainReport } from "./verify-chain";
export { type BlobReport, verifyDatabase } from "./verify-database";
export { verifyExport } from "./verify-export";
