import { formatBytes } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { recordEvent } from "@/lib/platform/db";
import { freeBytes } from "@/lib/platform/machines";
import { fillReserve, isJournalShort, measureReserve, RESERVE_BYTES } from "@/lib/platform/storage";
import { endEmergency, raiseEmergency } from "@/lib/team/notifications";

const DISK_FULL = "disk-full";
const FULL_BYTES = RESERVE_BYTES;
/** Enough to fill the reserve and its journal, and not be full then. */
const ROOMY_BYTES = 4 * RESERVE_BYTES;

/** Tops up the reserve while the data folder's disk has room, and tells the team once it has none. */
export async function tendOwnDisk(ctx: Context): Promise<void> {
  const { dataDir } = ctx.config;
  const free = await freeBytes(dataDir);
  if (free === null) return;
  const reserve = await measureReserve(ctx.db);
  const isRaised = (await ctx.db.emergency.count({ where: { openKey: DISK_FULL } })) > 0;

  if (free < FULL_BYTES && !isRaised) await reportFull(ctx, free, reserve);
  if (free < ROOMY_BYTES) return;
  if (reserve < RESERVE_BYTES / 2 || isJournalShort(dataDir)) await fillReserve(ctx.db);
  if (isRaised) await ctx.transact((tx) => endEmergency(tx, DISK_FULL));
}

function reportFull(ctx: Context, freeBytes: number, reserveBytes: number): Promise<void> {
  const data = { freeBytes, reserveBytes };
  return ctx.transact(async (tx) => {
    await recordEvent(tx, { type: "data.disk_filled", data });
    await raiseEmergency(tx, DISK_FULL, {
      type: "disk.full",
      summary: `The disk that holds Belay's data has ${formatBytes(freeBytes)} left`,
      details: [
        `Belay is using its reserve of ${formatBytes(reserveBytes)}. Free some space now: it runs no command that it cannot record.`,
      ],
      path: "/overview",
      data,
    });
  });
}
