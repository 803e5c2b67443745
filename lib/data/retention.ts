import { setImmediate } from "node:timers/promises";
import { recordEvent } from "@/lib/db/events";
import { Prisma } from "@/lib/db/generated/client";
import type { Store } from "@/lib/db/store";
import { readLimits } from "@/lib/settings/limits";

const DAY_MS = 86_400_000;
/** Few enough that nobody waits for the write lock. */
const BATCH = 200;

/** Deletes the bulky text whose time is up. Events keep its digest, so their chain stays whole. */
export async function applyRetention(store: Store, stopping?: AbortSignal): Promise<void> {
  const { retentionDays: days } = await readLimits(store.db);
  if (days === null) return;
  const old = { lt: new Date(Date.now() - days * DAY_MS) };

  while (!stopping?.aborted) {
    const deleted = await store.db.$transaction(async (tx) => {
      const blobs = await tx.blob.findMany({
        where: { usedAt: old },
        select: { digest: true },
        take: BATCH,
      });
      const cuts = await tx.cutPrompt.findMany({
        where: { at: old, lost: { not: Prisma.DbNull } },
        select: { id: true },
        take: BATCH,
      });
      if (blobs.length + cuts.length === 0) return false;
      const { count: texts } = await tx.blob.deleteMany({
        where: { usedAt: old, digest: { in: blobs.map(({ digest }) => digest) } },
      });
      await tx.cutPrompt.updateMany({
        where: { id: { in: cuts.map(({ id }) => id) } },
        data: { lost: Prisma.DbNull },
      });
      await recordEvent(tx, { type: "data.pruned", data: { days, texts, cuts: cuts.length } });
      return true;
    });
    if (!deleted) return;
    await setImmediate();
  }
}
