// The change report: each command that changed something, who asked, who approved, why, and what came of it.
export { exportChanges } from "./export";
export { type ChangeFilter, changeFilter, listPeriods } from "./filter";
export { listChanges } from "./list";
export type { ChangeRow } from "./row";
