// Reads events past Prisma, which is not there during a migration and throws on a ruined row.
import type Database from "libsql";
import { type ChainedFields, chainedFields, EMPTY_HEAD, type Head } from "@/lib/platform/db";

export interface StoredEvent {
  seq: number;
  hash: string | null;
  /** Missing if the row's time or data makes no sense. */
  fields?: ChainedFields;
}

type Row = Omit<ChainedFields, "data"> & { data: string; hash: string | null };

const BATCH_SIZE = 200;

// As bytes: the driver stops reading text at a NUL, and ends the process over invalid UTF-8.
const TEXT_COLUMNS = ["at", "type", "data", "actorKind", "userId", "hash"];
const AS_BYTES = TEXT_COLUMNS.map((name) => `CAST(${name} AS BLOB) AS ${name}`).join(", ");

/** Oldest first, a batch at a time. */
export function* storedEvents(connection: Database.Database): Generator<StoredEvent> {
  const select = connection.prepare(
    `SELECT seq, runId, stepId, ${AS_BYTES} FROM Event WHERE seq > ? ORDER BY seq LIMIT ${BATCH_SIZE}`,
  );
  let after = -Number.MAX_VALUE;
  for (;;) {
    const rows = select.all([after]).map(decoded<Row>);
    for (const row of rows) {
      after = row.seq;
      yield { seq: row.seq, hash: row.hash, fields: fieldsOf(row) };
    }
    if (rows.length < BATCH_SIZE) return;
  }
}

export function storedHead(connection: Database.Database): Head {
  const [counter] = connection
    .prepare("SELECT value, CAST(head AS BLOB) AS head FROM Counter WHERE name = 'events'")
    .all()
    .map(decoded<{ value: number; head: string | null }>);
  return { seq: counter?.value ?? 0, hash: counter?.head ?? EMPTY_HEAD.hash };
}

function decoded<Decoded>(row: unknown): Decoded {
  const columns = Object.entries(row as object).map(([name, value]) => [
    name,
    value instanceof ArrayBuffer ? Buffer.from(value).toString() : value,
  ]);
  return Object.fromEntries(columns) as Decoded;
}

function fieldsOf(row: Row): ChainedFields | undefined {
  try {
    return chainedFields({ ...row, at: new Date(row.at), data: JSON.parse(row.data) });
  } catch {
    return undefined;
  }
}
