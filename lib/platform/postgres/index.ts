// PostgreSQL in place of SQLite, for several processes. Import it lazily: it is large.
export { connectPostgres } from "./adapter";
export { nameDatabase, withClient } from "./connection";
export { withSqliteCopy } from "./export";
export { inspect } from "./inspect";
export { moveToPostgres } from "./move";
export { openPostgres } from "./open";
export { joinPeers } from "./peers";
