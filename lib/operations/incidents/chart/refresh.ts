// Copies the metrics around an incident into its row, until shortly after its end.
import { KEPT_MS, SAMPLE_MS } from "@/lib/agents/tiers";
import { isBelayError, MINUTE_MS } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { getHost, type Incident, Prisma, type Tx } from "@/lib/platform/db";
import { queryRange } from "./prometheus";
import { type Chart, chartOf, type Series } from "./saved";
import { stepMsOf, thin } from "./series";

const BEFORE_MS = 30 * MINUTE_MS;
const AFTER_MS = 10 * MINUTE_MS;
const LONGEST_MS = 12 * 60 * MINUTE_MS;
const REFRESH_MS = 30_000;
const MOST_SERIES = 5;
/** A storm opens many incidents, and their charts are the least pressing thing then. */
const AT_ONCE = 5;

const HOST_SERIES = { diskPercent: "Disk", cpuPercent: "CPU", memoryPercent: "Memory" } as const;

export async function refreshCharts(ctx: Context, stopping: AbortSignal): Promise<void> {
  const due = await ctx.db.incident.findMany({
    where: { chartDueAt: { lte: new Date() } },
    orderBy: { chartDueAt: "asc" },
    take: AT_ONCE,
  });
  for (const incident of due) {
    const { id, chartDueAt } = incident;
    const chart = await readChart(ctx, incident, stopping);
    if (stopping.aborted) return;
    const isComplete = chart === null || endOf(incident) < Date.now();
    await ctx.db.incident.updateMany({
      // Unless a person has changed what it shows meanwhile.
      where: { id, chartDueAt },
      data: {
        chart: chart ?? Prisma.DbNull,
        chartDueAt: isComplete ? null : new Date(Date.now() + REFRESH_MS),
      },
    });
  }
  if (due.length > 0) ctx.announce("progress");
}

/** Null with neither a query nor a host. Where the source fails, what was saved of it stays. */
export async function readChart(
  ctx: Context,
  incident: Incident,
  signal: AbortSignal,
): Promise<Chart | null> {
  const { query, hostId, openedAt } = incident;
  const fromMs = openedAt.getTime() - BEFORE_MS;
  const toMs = Math.min(Date.now(), endOf(incident));
  const fresh = query
    ? await fromPrometheus(ctx, query, { fromMs, toMs }, signal)
    : hostId !== null && (await fromSamples(ctx.db, hostId, { fromMs, toMs }));
  if (!fresh) return null;
  const saved = chartOf(incident);
  const isWorse = fresh.series.length === 0 && saved?.source === fresh.source && saved.series[0];
  return isWorse ? { ...saved, problem: fresh.problem } : fresh;
}

type Window = Pick<Chart, "fromMs" | "toMs">;

async function fromPrometheus(
  ctx: Context,
  query: string,
  window: Window,
  signal: AbortSignal,
): Promise<Chart> {
  const chart = { ...window, source: query };
  const stepMs = stepMsOf(window.fromMs, window.toMs, 5000);
  // Counted back from the end, so that the last point is the newest.
  const fromMs = window.fromMs + ((window.toMs - window.fromMs) % stepMs);
  try {
    const all = await queryRange(ctx, query, { ...window, fromMs, stepMs }, signal);
    const problem =
      (all.length === 0 && "The query found nothing for this time.") ||
      (all.length > MOST_SERIES && `Only ${MOST_SERIES} of ${all.length} series are shown.`);
    return { ...chart, series: all.slice(0, MOST_SERIES), problem: problem || undefined };
  } catch (error) {
    if (!isBelayError(error)) throw error;
    return { ...chart, series: [], problem: error.message };
  }
}

async function fromSamples(db: Tx, hostId: number, window: Window): Promise<Chart> {
  const { fromMs, toMs } = window;
  const chart = { ...window, source: (await getHost(db, hostId)).name, unit: "%" as const };
  if (fromMs < Date.now() - KEPT_MS)
    return { ...chart, series: [], problem: "A host's samples are kept for a day." };
  const samples = await db.loadSample.findMany({
    where: { hostId, at: { gte: new Date(fromMs), lte: new Date(toMs) } },
    orderBy: { at: "asc" },
  });
  const stepMs = stepMsOf(fromMs, toMs, SAMPLE_MS);
  const series = Object.entries(HOST_SERIES).flatMap(([key, name]): Series[] => {
    const column = key as keyof typeof HOST_SERIES;
    const points = thin(
      samples.map((sample) => [sample.at.getTime(), sample[column]]),
      stepMs,
    );
    return points.length > 0 ? [{ name, points }] : [];
  });
  const problem = series.length === 0 ? "The host has no samples from this time yet." : undefined;
  return { ...chart, series, problem };
}

function endOf({ openedAt, resolvedAt }: Incident): number {
  return Math.min(openedAt.getTime() + LONGEST_MS, (resolvedAt?.getTime() ?? Infinity) + AFTER_MS);
}
