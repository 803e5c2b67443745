// A stored format, set out in docs/audit.md: a header line, then one line for each event.
import { type Actor, requireRole } from "@/lib/auth/roles";
import { chainedFields, formatHead } from "@/lib/db/chain";
import { readHead } from "@/lib/db/events";
import type { Store, Tx } from "@/lib/db/store";

export const EXPORT_FORMAT = { format: "belay-audit", version: 1 } as const;

const BATCH_SIZE = 200;

/** The whole log as it is now. Each batch is read only when the reader asks for more. */
export async function exportAudit(
  { db }: Store,
  actor: Actor,
): Promise<ReadableStream<Uint8Array>> {
  requireRole(actor, "admin");
  const { head, newest, users } = await db.$transaction(async (tx) => ({
    head: await readHead(tx),
    // Not the head's number, so that an export shows an event that was put past the head.
    newest: (await tx.event.aggregate({ _max: { seq: true } }))._max.seq ?? 0,
    users: await tx.user.findMany({ select: { id: true, name: true } }),
  }));
  const people = Object.fromEntries(users.map(({ id, name }) => [id, name]));
  const batches = batchesUpTo(db, newest);

  return new ReadableStream({
    start: (stream) =>
      stream.enqueue(toLines([{ ...EXPORT_FORMAT, head: formatHead(head), people }])),
    async pull(stream) {
      const batch = await batches.next();
      if (batch.done) stream.close();
      else stream.enqueue(toLines(batch.value));
    },
  });
}

async function* batchesUpTo(db: Tx, newest: number): AsyncGenerator<object[]> {
  let after: number | undefined;
  for (;;) {
    const rows = await db.event.findMany({
      where: { seq: { gt: after, lte: newest } },
      orderBy: { seq: "asc" },
      take: BATCH_SIZE,
    });
    if (rows.length === 0) return;
    yield rows.map((row) => ({ ...chainedFields(row), hash: row.hash }));
    after = rows.at(-1)?.seq;
    // SQLite answers at once, so a fast reader would otherwise keep the worker from its turn.
    await new Promise((resolve) => setImmediate(resolve));
  }
}

function toLines(values: object[]): Uint8Array {
  return Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(""));
}
