// What Belay remembers of the points that it took, so that each dollar counts once.
import { DAY_MS, sha256 } from "@/lib/base";
import type { AgentSeries, Store, Tx } from "@/lib/platform/db";
import type { Point } from "./points";

const LATE_DAYS = 2;
const EARLY_DAYS = 1;

/** Each delta is a series of its own, so that one which overtakes another does not hide it. */
const DELTA = { prefix: "d", keptMs: (LATE_DAYS + EARLY_DAYS) * DAY_MS };
/** A laptop can sleep for weeks, and then go on with the same running total. */
const CUMULATIVE = { prefix: "c", keptMs: 90 * DAY_MS };

export function toMs(nanoseconds: bigint): number {
  return Number(nanoseconds / 1_000_000n);
}

/** Outside these times, a point could be the repeat of one that is forgotten. */
export function findTimeFault(at: bigint): string | undefined {
  const days = (Date.now() - toMs(at)) / DAY_MS;
  if (days > LATE_DAYS) return `It is over ${LATE_DAYS} days old. Check the agent's clock.`;
  if (days < -EARLY_DAYS) return "It is over a day ahead. Check the agent's clock.";
}

/** Remembers the points, which must be oldest first. Returns those that add something, with what they add. */
export async function takeNew(tx: Tx, points: Point[]): Promise<Point[]> {
  const keyed = points.map((point) => ({ point, key: keyOf(point) }));
  const known = await tx.agentSeries.findMany({
    where: { key: { in: keyed.map(({ key }) => key) } },
  });
  const series = new Map(known.map((it) => [it.key, it]));
  const changed = new Map<string, AgentSeries>();
  const added: Point[] = [];
  for (const { point, key } of keyed) {
    const last = changed.get(key) ?? series.get(key);
    if (last && !isAfter(point, last)) continue;
    changed.set(key, { key, lastAt: String(point.at), total: point.amount, savedAt: new Date() });
    const amount = riseOf(point, last);
    if (amount > 0) added.push({ ...point, amount });
  }
  await tx.agentSeries.deleteMany({ where: { key: { in: [...changed.keys()] } } });
  await tx.agentSeries.createMany({ data: [...changed.values()] });
  return added;
}

/** An agent that restarts has a new start, and so a new series. */
function keyOf({ isCumulative, source, start, at, amount }: Point): string {
  const [{ prefix }, parts] = isCumulative ? [CUMULATIVE, [start]] : [DELTA, [start, at, amount]];
  return prefix + sha256([source, ...parts].join(" ")).slice(0, 32);
}

/** Claude Code's clock has milliseconds, so two totals can have one time. */
function isAfter({ at, amount }: Point, { lastAt, total }: AgentSeries): boolean {
  return at > BigInt(lastAt) || (at === BigInt(lastAt) && amount > total);
}

function riseOf({ isCumulative, start, amount }: Point, last: AgentSeries | undefined): number {
  // A total that falls has begun again from zero.
  if (last) return amount >= last.total ? amount - last.total : amount;
  const mayBeForgotten = isCumulative && start > 0n && toMs(start) < Date.now() - CUMULATIVE.keptMs;
  return mayBeForgotten ? 0 : amount;
}

/** What they added up to stays. */
export async function dropOldSeries({ db }: Store): Promise<void> {
  const old = [DELTA, CUMULATIVE].map(({ prefix, keptMs }) => ({
    key: { startsWith: prefix },
    savedAt: { lt: new Date(Date.now() - keptMs) },
  }));
  await db.agentSeries.deleteMany({ where: { OR: old } });
}
