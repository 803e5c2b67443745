// Keeps a record of how busy and how full each host is.
import type { Tx } from "@/lib/db/store";
import { busyPercent, readCpuTimes } from "@/lib/hosts/cpu";
import { readUse } from "@/lib/hosts/use";
import type { Worker } from "@/lib/jobs/worker";
import { MINUTE_MS } from "@/lib/settings/limits";
import { OWN_HOSTS } from "@/lib/inventory/hosts";

export const SAMPLE_MS = 15_000;
/** After a longer silence, as when Belay was stopped, nothing is known of the time between. */
const GAP_MS = 3 * SAMPLE_MS;
export const KEPT_MS = 24 * 60 * MINUTE_MS;

export function startSampling(db: Tx, intervalMs: number = SAMPLE_MS): Worker {
  let last = readCpuTimes();
  let sampling = Promise.resolve();

  async function sample(): Promise<void> {
    const before = await last;
    last = readCpuTimes();
    const cpuPercent = busyPercent(before, await last);
    if (cpuPercent === undefined) return;
    const at = new Date();
    // Every host is this machine.
    const hosts = await db.host.findMany({ where: OWN_HOSTS, select: { id: true, cwd: true } });
    const samples = hosts.map(async ({ id, cwd }) => {
      const { diskPercent, memoryPercent } = await readUse(cwd);
      return { hostId: id, at, cpuPercent, diskPercent, memoryPercent };
    });
    await db.loadSample.createMany({ data: await Promise.all(samples) });
    const stale = { lt: new Date(at.getTime() - KEPT_MS) };
    await db.loadSample.deleteMany({
      where: { hostId: { in: hosts.map(({ id }) => id) }, at: stale },
    });
  }

  const timer = setInterval(
    () => (sampling = sampling.then(sample).catch(console.error)),
    intervalMs,
  );
  return {
    stop() {
      clearInterval(timer);
      return sampling;
    },
  };
}

/** Undefined when there is no recent sample. */
export async function currentCpu(db: Tx, hostId: number): Promise<number | undefined> {
  const where = { hostId, at: { gte: new Date(Date.now() - GAP_MS) } };
  return (await db.loadSample.findFirst({ where, orderBy: { at: "desc" } }))?.cpuPercent;
}

/** The least that the CPU did in the last minutes. Undefined unless samples cover them all. */
export async function lowestCpu(
  db: Tx,
  hostId: number,
  minutes: number,
): Promise<number | undefined> {
  const now = Date.now();
  const since = now - minutes * MINUTE_MS;
  const samples = await db.loadSample.findMany({
    where: { hostId, at: { gt: new Date(since), lte: new Date(now) } },
    orderBy: { at: "asc" },
  });
  // A sample speaks for the interval before it, so the first must lie within one of the start.
  let coveredTo = since - (GAP_MS - SAMPLE_MS);
  for (const at of [...samples.map((sample) => sample.at.getTime()), now]) {
    if (at - coveredTo > GAP_MS) return undefined;
    coveredTo = at;
  }
  return Math.min(...samples.map(({ cpuPercent }) => cpuPercent));
}
