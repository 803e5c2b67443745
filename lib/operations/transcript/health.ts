// What a run's page shows of its context.
import type { LoadedRun } from "@/lib/operations/runs";
import type { Fill, RecordedEvent, Signal, TextOrigin } from "@/lib/platform/db";
import { SIGNALS_TO_RECOVER } from "./recover";

export interface HealthTurn {
  fill: Fill;
  /** The first turn of a fresh context. */
  isFresh: boolean;
  /** The signals that this turn's answer, or the command in it, raised. */
  signals: Signal[];
}

export interface Health {
  /** Judged since the latest fresh context only. */
  state: "healthy" | "strained" | "poisoned";
  turns: HealthTurn[];
  /** What the signals point to most often, unless a person has discarded it. */
  likelySource?: TextOrigin;
  /** The paste and outputs that a person may leave out of the next context. */
  discardable: TextOrigin[];
}

export function judgeHealth(run: LoadedRun, events: RecordedEvent[]): Health {
  const turns: HealthTurn[] = [];
  const discarded: TextOrigin[] = [];
  const early: Signal[] = [];
  let [isFresh, count] = [false, 0];
  for (const { type, data } of events) {
    if (type === "context.measured") {
      turns.push({ fill: data, isFresh, signals: early.splice(0) });
      isFresh = false;
    } else if (type === "context.signalled") {
      (turns.at(-1)?.signals ?? early).push(data);
      count += 1;
    } else if (type === "context.refreshed") {
      discarded.push(...data.discarded);
      [isFresh, count] = [true, 0];
    }
  }

  const isKept = (source: TextOrigin): boolean => !discarded.includes(source);
  const blamed = turns.flatMap(({ signals }) => signals.flatMap(({ source }) => source ?? []));
  const blame = (source: TextOrigin): number => blamed.filter((it) => it === source).length;
  const ran = run.steps.filter(({ result }) => result).map(({ position }) => position);
  const isPoisoned = run.status === "held" || count >= SIGNALS_TO_RECOVER;
  return {
    state: isPoisoned ? "poisoned" : count > 0 ? "strained" : "healthy",
    turns,
    likelySource: blamed.filter(isKept).sort((a, b) => blame(b) - blame(a))[0],
    discardable: [
      ...(run.paste ? ["paste" as const] : []),
      ...(run.followsId ? ["earlier" as const] : []),
      ...ran,
    ].filter(isKept),
  };
}
