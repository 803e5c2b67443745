// One JSON object a line on standard output: what Belay prints, and each event of the audit log.
import { format } from "node:util";
import type { Tx } from "@/lib/platform/db";
import type { Chore } from "@/lib/platform/jobs";
import { namePeople, toAuditRows } from "@/lib/team/audit";

const POLL_MS = 500;
const BATCH = 500;

type Level = "info" | "warn" | "error";

function write(level: Level, fields: object, at: Date = new Date()): void {
  process.stdout.write(`${JSON.stringify({ time: at, level, ...fields })}\n`);
}

export function printAsJson(): void {
  const as =
    (level: Level) =>
    (...parts: unknown[]): void =>
      write(level, { message: format(...parts) });
  Object.assign(console, {
    log: as("info"),
    info: as("info"),
    warn: as("warn"),
    error: as("error"),
  });
}

/** Reads them back from the database, so that nothing is logged that was rolled back. */
export async function logEvents(db: Tx): Promise<Chore> {
  let last = (await db.event.aggregate({ _max: { seq: true } }))._max.seq ?? 0;

  async function catchUp(): Promise<void> {
    const where = { seq: { gt: last } };
    const events = await db.event.findMany({ where, orderBy: { seq: "asc" }, take: BATCH });
    if (events.length === 0) return;
    const rows = await toAuditRows(db, events, await namePeople(db));
    for (const { seq, at, type, who, action, detail, runId, host, command } of rows) {
      const fields = { event: type, seq, detail, runId: runId ?? undefined, host, command };
      write("info", { message: `${who} ${action}`, ...fields }, at);
      last = seq;
    }
    await catchUp();
  }

  return { everyMs: POLL_MS, round: catchUp, finish: catchUp };
}
