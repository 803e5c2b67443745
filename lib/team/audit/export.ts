// A stored format, set out in docs/reference/audit.md: a header line, then one line for each event.
import {
  chainedFields,
  formatHead,
  readHead,
  type Store,
  streamBatches,
  type Tx,
} from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";

export const EXPORT_FORMAT = { format: "belay-audit", version: 1 } as const;

const BATCH_SIZE = 200;

/** The whole log as it is now. */
export async function exportAudit(
  { db }: Store,
  actor: Actor,
): Promise<ReadableStream<Uint8Array>> {
  requireRole(actor, "auditor");
  const { head, newest, users } = await db.$transaction(async (tx) => ({
    head: await readHead(tx),
    // Not the head's number, so that an export shows an event that was put past the head.
    newest: (await tx.event.aggregate({ _max: { seq: true } }))._max.seq ?? 0,
    users: await tx.user.findMany({ select: { id: true, name: true } }),
  }));
  const people = Object.fromEntries(users.map(({ id, name }) => [id, name]));
  const header = toLines([{ ...EXPORT_FORMAT, head: formatHead(head), people }]);
  return streamBatches(header, batchesUpTo(db, newest));
}

async function* batchesUpTo(db: Tx, newest: number): AsyncGenerator<string> {
  let after: number | undefined;
  for (;;) {
    const rows = await db.event.findMany({
      where: { seq: { gt: after, lte: newest } },
      orderBy: { seq: "asc" },
      take: BATCH_SIZE,
    });
    if (rows.length === 0) return;
    yield toLines(rows.map((row) => ({ ...chainedFields(row), hash: row.hash })));
    after = rows.at(-1)?.seq;
  }
}

function toLines(values: object[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}
