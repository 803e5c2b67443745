import Database from "libsql";
import { LRUCache } from "lru-cache";
import { systemCode } from "@/lib/base";

export interface Result {
  columns: string[];
  columnTypes: string[];
  rows: unknown[][];
  rowsAffected: number;
}

type Prepared = Pick<Result, "columns" | "columnTypes"> & {
  statement: Database.Statement<unknown[]>;
};

// FULL, because "this command has started" must survive a power cut.
const PRAGMAS = "PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON;";
/** A pragma may act when it is prepared, and not when it is run. */
const REUSABLE = /^\s*(?:SELECT|WITH|INSERT|UPDATE|DELETE|BEGIN|COMMIT)\b/;
const CHARACTERS_KEPT = 300_000;

/** One connection, which is opened when it is needed. */
export class SqliteConnection {
  private database?: Database.Database;
  /** The driver frees a statement only when it is collected, so new ones would pile up unseen. */
  private readonly prepared = new LRUCache<string, Prepared>({
    maxSize: CHARACTERS_KEPT,
    sizeCalculation: (_, sql) => sql.length,
  });

  constructor(
    private readonly file: string,
    private readonly busyTimeoutMs?: number,
  ) {}

  execute(sql: string, values: unknown[] = []): Result {
    try {
      const { statement, ...shape } = this.prepared.get(sql) ?? this.prepare(sql);
      const bound = values.map((value) => (typeof value === "boolean" ? Number(value) : value));
      if (shape.columns.length === 0)
        return { ...shape, rows: [], rowsAffected: statement.run(bound).changes };
      const rows = (statement.all(bound) as unknown[][]).map((row) => row.map(narrow));
      return { ...shape, rows, rowsAffected: 0 };
    } catch (error) {
      this.prepared.delete(sql);
      // That statement is still open, and while it is, later writes succeed without committing.
      if (systemCode(error) === "SQLITE_BUSY" && !this.database?.inTransaction) this.close();
      throw error;
    }
  }

  close(): void {
    this.prepared.clear();
    this.database?.close();
    this.database = undefined;
  }

  private prepare(sql: string): Prepared {
    const statement = (this.database ??= this.open()).prepare(sql).safeIntegers();
    const columns = statement.columns();
    const prepared = {
      statement: columns.length > 0 ? statement.raw() : statement,
      columns: columns.map(({ name }) => name),
      columnTypes: columns.map(({ type }) => type ?? ""),
    };
    if (REUSABLE.test(sql)) this.prepared.set(sql, prepared);
    return prepared;
  }

  private open(): Database.Database {
    const database = new Database(this.file, { timeout: this.busyTimeoutMs });
    database.exec(PRAGMAS);
    return database;
  }
}

function narrow(value: unknown): unknown {
  return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}
