// A stored format, set out in docs/reference/audit.md: add columns at the end.
import { type Cell, csvHeader, csvLine } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { streamBatches } from "@/lib/platform/db";
import type { ChangeFilter } from "./filter";
import { listChanges } from "./list";
import type { ChangeRow } from "./row";

const BATCH_SIZE = 100;

const COLUMNS: Record<string, (row: ChangeRow, publicUrl: string) => Cell> = {
  time: (row) => row.at.toISOString(),
  host: (row) => row.host,
  environment: (row) => row.environments.join(", "),
  production: ({ isProduction }) =>
    isProduction === null ? "unknown" : isProduction ? "yes" : "no",
  command: (row) => row.command,
  effect: (row) => row.effect,
  risk: (row) => row.risk,
  asked_by: (row) => row.askedBy,
  why: (row) => row.why,
  approved_by: (row) => row.approvedBy.join("\n"),
  cleared_by: (row) => row.clearedBy,
  comments: (row) => row.comments.join("\n"),
  outcome: (row) => row.outcome,
  result: (row) => row.result,
  url: (row, publicUrl) => `${publicUrl}/runs/${row.runId}`,
};

/** Every change that the filter finds, as CSV. */
export function exportChanges(ctx: Context, filter: ChangeFilter): ReadableStream<Uint8Array> {
  return streamBatches(csvHeader(Object.keys(COLUMNS)), batches(ctx, filter));
}

async function* batches({ db, config }: Context, filter: ChangeFilter): AsyncGenerator<string> {
  let before: number | undefined;
  do {
    const { rows, next } = await listChanges(db, { ...filter, before }, BATCH_SIZE);
    yield rows
      .map((row) => csvLine(Object.values(COLUMNS).map((cell) => cell(row, config.publicUrl))))
      .join("");
    before = next;
  } while (before);
}
