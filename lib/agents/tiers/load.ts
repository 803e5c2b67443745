// Keeps a record of how busy and how full each host is.
import { DAY_MS, MINUTE_MS } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Host, listHosts, type LoadSample, type Tx } from "@/lib/platform/db";
import type { Chore } from "@/lib/platform/jobs";
import { busyPercent, type CpuTimes, machineOf } from "@/lib/platform/machines";

export const SAMPLE_MS = 15_000;
/** After a longer silence, as when Belay was stopped, nothing is known of the time between. */
const GAP_MS = 3 * SAMPLE_MS;
export const KEPT_MS = DAY_MS;

export function sampleLoad({ db, config }: Context, kinds: Host["kind"][]): Chore {
  const last = new Map<number, CpuTimes>();

  async function measure(host: Host): Promise<Omit<LoadSample, "at"> | undefined> {
    const machine = machineOf(host, config);
    const before = last.get(host.id);
    // If this reading fails, the next must not be averaged over the gap.
    last.delete(host.id);
    const now = await machine.cpuTimes();
    last.set(host.id, now);
    const cpuPercent = before && busyPercent(before, now);
    if (cpuPercent === undefined) return undefined;
    const { diskPercent, memoryPercent } = await machine.use();
    return { hostId: host.id, cpuPercent, diskPercent, memoryPercent };
  }

  async function sample(): Promise<void> {
    const hosts = (await listHosts(db)).filter(({ kind }) => kinds.includes(kind));
    if (hosts.length === 0) return;
    // A host that cannot be reached has no sample, and its load is then unknown.
    const found = await Promise.all(hosts.map((host) => measure(host).catch(() => undefined)));
    const at = new Date();
    await db.loadSample.createMany({ data: found.flatMap((it) => (it ? { ...it, at } : [])) });
    const stale = { lt: new Date(at.getTime() - KEPT_MS) };
    await db.loadSample.deleteMany({
      where: { hostId: { in: hosts.map(({ id }) => id) }, at: stale },
    });
  }

  return { everyMs: SAMPLE_MS, round: sample };
}

/** Undefined when there is no recent sample. */
export async function currentCpu(db: Tx, hostId: number): Promise<number | undefined> {
  const where = { hostId, at: { gte: new Date(Date.now() - GAP_MS) } };
  return (await db.loadSample.findFirst({ where, orderBy: { at: "desc" } }))?.cpuPercent;
}

/** The latest of each host that has a recent one. */
export async function listRecentSamples(
  db: Tx,
  hostIds: number[],
): Promise<Map<number, LoadSample>> {
  const where = { hostId: { in: hostIds }, at: { gte: new Date(Date.now() - GAP_MS) } };
  const samples = await db.loadSample.findMany({ where, orderBy: { at: "asc" } });
  return new Map(samples.map((it) => [it.hostId, it]));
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
