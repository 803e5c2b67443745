/** A database client's call that may change something. */
export interface SqlCall {
  kind: "sql";
  dialect: "postgres" | "mysql" | "sqlite";
  /** The arguments that say where it connects, and as whom. */
  login: string[];
  scripts: string[];
  /** The command sets a variable such as `PGHOST`, which may or may not reach it through sudo. */
  hasLostVariable: boolean;
}
