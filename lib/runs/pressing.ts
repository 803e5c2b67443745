import type { Tx } from "@/lib/db/store";
import { pausedBy } from "@/lib/settings/pause";

/** What every page must tell a person at once. */
export interface Pressing {
  waiting: number;
  running: number;
  unknownRunIds: number[];
  pausedBy: string | null;
}

export async function findPressing(db: Tx): Promise<Pressing> {
  const open = await db.run.findMany({
    where: { status: { in: ["waiting", "running", "unknown"] } },
    select: { id: true, status: true },
  });
  return {
    waiting: open.filter(({ status }) => status === "waiting").length,
    running: open.filter(({ status }) => status === "running").length,
    unknownRunIds: open.filter(({ status }) => status === "unknown").map(({ id }) => id),
    pausedBy: await pausedBy(db),
  };
}
