/** A database client's call that may change something. */
export interface SqlCall {
  kind: "sql";
}
