import type { Span } from "@/lib/insight/views";

/** In percent of the track's width. */
export interface Extent {
  left: number;
  width: number;
}

interface Waterfall {
  bars: Extent[];
  /** Stretches of waiting that are drawn shorter than they were. */
  folds: (Extent & { ms: number })[];
}

type Timed = Pick<Span, "startMs" | "endMs" | "idle">;
type Interval = [start: number, end: number];

const SHORTEST_FOLD_MS = 1000;
/** A fold's width, as a share of the time in which work was done. */
const FOLD_SHARE = 0.08;

/** Places spans on one time axis, with long waits folded so that the work stays readable. */
export function layOut(spans: Timed[], nowMs: number): Waterfall {
  const intervalOf = ({ startMs, endMs }: Timed): Interval => [
    startMs,
    Math.max(startMs, endMs ?? nowMs),
  ];
  const all = spans.map(intervalOf);
  const start = Math.min(...all.map(([from]) => from));
  const end = Math.max(...all.map(([, until]) => until));

  const gaps = findGaps(spans.filter(({ idle }) => !idle).map(intervalOf), start, end);
  const workMs = end - start - gaps.reduce((sum, [from, until]) => sum + until - from, 0);
  const foldMs = Math.max(1, workMs * FOLD_SHARE);
  const folded = gaps.filter(([from, until]) => until - from > Math.max(SHORTEST_FOLD_MS, foldMs));

  const drawnMs = (at: number): number =>
    folded.reduce((drawn, [from, until]) => {
      const passed = Math.min(Math.max(at - from, 0), until - from);
      return drawn - passed + (passed / (until - from)) * foldMs;
    }, at - start);
  const scale = 100 / (drawnMs(end) || 1);
  const extentOf = ([from, until]: Interval): Extent => ({
    left: drawnMs(from) * scale,
    width: (drawnMs(until) - drawnMs(from)) * scale,
  });

  return {
    bars: all.map(extentOf),
    folds: folded.map((gap) => ({ ...extentOf(gap), ms: gap[1] - gap[0] })),
  };
}

function findGaps(busy: Interval[], start: number, end: number): Interval[] {
  const gaps: Interval[] = [];
  let reached = start;
  for (const [from, until] of [...busy.toSorted(([a], [b]) => a - b), [end, end] as Interval]) {
    if (from > reached) gaps.push([reached, from]);
    reached = Math.max(reached, until);
  }
  return gaps;
}
