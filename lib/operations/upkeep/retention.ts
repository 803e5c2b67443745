// Deletes the bulky text whose time is up. Events keep its digest, so their chain stays whole.
import { setImmediate } from "node:timers/promises";
import { DAY_MS } from "@/lib/base";
import { DELETED_TEXT, Prisma, recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { readLimits } from "@/lib/team/settings";
import { dropOldSeries } from "@/lib/team/spend";

/** Few enough that nobody waits for the write lock. */
const BATCH = 200;

/** Deletes some of what is older, and returns how many texts that was. */
type Pruner = (tx: Tx, old: { lt: Date }) => Promise<number>;

const PRUNERS: Pruner[] = [
  async function blobs(tx, old) {
    const where = { usedAt: old };
    const found = await tx.blob.findMany({ where, select: { digest: true }, take: BATCH });
    const digest = { in: found.map((it) => it.digest) };
    return (await tx.blob.deleteMany({ where: { ...where, digest } })).count;
  },
  async function cutPrompts(tx, old) {
    const where = { at: old, lost: { not: Prisma.DbNull } };
    const found = await tx.cutPrompt.findMany({ where, select: { id: true }, take: BATCH });
    const id = { in: found.map((it) => it.id) };
    return (await tx.cutPrompt.updateMany({ where: { id }, data: { lost: Prisma.DbNull } })).count;
  },
  async function analystsThinking(tx, old) {
    const where = { endedAt: old, thinking: { not: null } };
    return (await tx.analysis.updateMany({ where, data: { thinking: null } })).count;
  },
  async function lostCommandsOutput(tx, old) {
    // Prisma's own form of this would read every step.
    return tx.$executeRaw`
      UPDATE "Step" SET "liveOutput" = ${DELETED_TEXT} WHERE "liveOutput" <> ${DELETED_TEXT} AND "id" IN (
        SELECT "stepId" FROM "Event" WHERE "type" = 'execution.settled' AND "at" < ${old.lt})`;
  },
];

export async function applyRetention(store: Store, stopping?: AbortSignal): Promise<void> {
  await dropOldSeries(store);
  const { retentionDays: days } = await readLimits(store.db);
  if (days === null) return;
  const old = { lt: new Date(Date.now() - days * DAY_MS) };

  while (!stopping?.aborted) {
    const isDone = await store.db.$transaction(async (tx) => {
      let texts = 0;
      for (const prune of PRUNERS) texts += await prune(tx, old);
      if (texts > 0) await recordEvent(tx, { type: "data.pruned", data: { days, texts } });
      return texts === 0;
    });
    if (isDone) return;
    await setImmediate();
  }
}
