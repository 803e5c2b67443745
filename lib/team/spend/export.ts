// A stored format, set out in docs/reference/spend.md: add columns at the end.
import { BelayError, type Cell, csvHeader, csvLine } from "@/lib/base";
import { type ModelCall, streamBatches, type Tx } from "@/lib/platform/db";
import { isMonth } from "./calendar";
import { exactDollars } from "./money";

type Row = ModelCall & { host?: string; requester?: string };

const BATCH_SIZE = 500;

const COLUMNS: Record<string, (row: Row) => Cell> = {
  id: (row) => row.id,
  time: (row) => row.createdAt.toISOString(),
  day: (row) => row.day,
  tier: (row) => row.tier,
  purpose: (row) => row.purpose,
  provider: (row) => row.provider,
  model: (row) => row.model,
  run: (row) => row.runId,
  host: (row) => row.host,
  requester: (row) => row.requester,
  task_type: (row) => row.taskType,
  tokens_in: (row) => row.promptTokens,
  tokens_out: (row) => row.completionTokens,
  duration_ms: (row) => row.durationMs,
  charge: (row) => row.charge,
  billed_usd: (row) => exactDollars(row.charge === "estimated" ? 0 : row.cost),
  estimated_usd: (row) => exactDollars(row.charge === "estimated" ? row.cost : 0),
  hold_usd: (row) => exactDollars(row.hold),
  usd_per_million_in: (row) => exactDollars(row.perMillionIn),
  usd_per_million_out: (row) => exactDollars(row.perMillionOut),
  usd_per_call: (row) => exactDollars(row.perCall),
  error: (row) => row.error,
};

/** One month of the ledger as CSV, or all of it. */
export function exportLedger(db: Tx, month?: string): ReadableStream<Uint8Array> {
  if (month !== undefined && !isMonth(month)) {
    throw new BelayError("invalid", "The month must be written like 2026-12.");
  }
  return streamBatches(csvHeader(Object.keys(COLUMNS)), batches(db, month));
}

async function* batches(db: Tx, month?: string): AsyncGenerator<string> {
  const ids = { id: true } as const;
  const { _min, _max } = await db.modelCall.aggregate({ where: { month }, _min: ids, _max: ids });
  if (_min.id === null || _max.id === null) return;
  const select = { id: true, name: true } as const;
  const hosts = new Map<unknown, string>((await db.host.findMany({ select })).map(toEntry));
  const users = new Map<unknown, string>((await db.user.findMany({ select })).map(toEntry));

  for (let from = _min.id; from <= _max.id; from += BATCH_SIZE) {
    // By id alone, since the month's index would have each batch sort the whole month.
    const calls = await db.modelCall.findMany({
      where: { id: { gte: from, lt: from + BATCH_SIZE } },
      orderBy: { id: "asc" },
    });
    yield calls
      .filter((call) => month === undefined || call.month === month)
      .map((call) => ({
        ...call,
        host: hosts.get(call.hostId),
        requester: users.get(call.requesterId),
      }))
      .map((row) => csvLine(Object.values(COLUMNS).map((column) => column(row))))
      .join("");
  }
}

function toEntry({ id, name }: { id: unknown; name: string }): [unknown, string] {
  return [id, name];
}
