// What prompts went without, read from the record that each run keeps.
import { type Layout, layoutSchema } from "@/lib/agents/planner";
import { groupBy } from "@/lib/base";
import { type EventType, getAllJson, isEvent, type Prisma, type Tx } from "@/lib/platform/db";
import { dayOf, readTimeZone } from "@/lib/team/spend";

export const RUNS_A_PAGE = 200;

export interface Fragment {
  title: string;
  /** `cut` did not fit the window, and `refused` kept the prompt from being sent. The rest is by choice. */
  why: "cut" | "refused" | "not_relevant" | "risk" | "muted";
  isWhole: boolean;
}

export interface LoggedRun {
  id: number;
  title: string;
  model: string;
  createdAt: Date;
  day: string;
  fragments: Fragment[];
}

export interface CutCount {
  name: string;
  runs: number;
  /** Those of them that went without something. */
  affected: number;
}

export interface TruncationLog {
  runs: LoggedRun[];
  byRule: Omit<CutCount, "runs">[];
  byModel: CutCount[];
  byDay: CutCount[];
  hasOlder: boolean;
}

/** One page of a host's tasks, newest first. Pages count from 1. */
export async function viewTruncationLog(
  tx: Tx,
  hostId: number,
  { page, withChosen }: { page: number; withChosen: boolean },
): Promise<TruncationLog> {
  const rows = await tx.run.findMany({
    where: {
      hostId,
      OR: [
        { layoutDigest: { not: null } },
        { kind: "task", status: "failed", events: { some: ofTypes("prompt.refused") } },
      ],
    },
    orderBy: { id: "desc" },
    skip: (page - 1) * RUNS_A_PAGE,
    take: RUNS_A_PAGE + 1,
    select: {
      ...{ id: true, title: true, createdAt: true },
      events: {
        where: ofTypes("prompt.packed", "prompt.truncated", "prompt.refused", "model.started"),
        orderBy: { seq: "asc" },
        select: { type: true, data: true },
      },
    },
  });
  const timeZone = await readTimeZone(tx);
  const digestsIn = ({ events }: (typeof rows)[number]): string[] =>
    events.filter((it) => isEvent(it, "prompt.packed")).map(({ data }) => data.layoutDigest);
  const layouts = await getAllJson(tx, rows.flatMap(digestsIn), layoutSchema);
  const runs: LoggedRun[] = [];
  for (const row of rows.slice(0, RUNS_A_PAGE)) {
    const { events, ...run } = row;
    const found = digestsIn(row).flatMap((it) => fragmentsOf(layouts.get(it)?.sections ?? []));
    if (events.some((it) => isEvent(it, "prompt.truncated") && it.data.sectionIds.length === 0))
      found.push({ title: "Earlier output and other data", why: "cut", isWhole: true });
    const refusal = events.find((it) => isEvent(it, "prompt.refused"))?.data;
    const call = events.find((it) => isEvent(it, "model.started"))?.data;
    for (const title of refusal?.sections.length === 0
      ? ["The task itself"]
      : (refusal?.sections ?? []))
      found.push({ title, why: "refused", isWhole: true });

    const distinct = [...new Map(found.map((it) => [JSON.stringify(it), it])).values()];
    runs.push({
      ...run,
      day: dayOf(run.createdAt, timeZone),
      model: call?.model ?? refusal?.model ?? "No model was called",
      fragments: distinct.filter(({ why }) => withChosen || why === "cut" || why === "refused"),
    });
  }

  const titles = runs.flatMap(({ fragments }) => [...new Set(fragments.map(({ title }) => title))]);
  return {
    runs,
    byRule: [...groupBy(titles, (it) => it)]
      .map(([name, { length }]) => ({ name, affected: length }))
      .sort((a, b) => b.affected - a.affected),
    byModel: tally(runs, ({ model }) => model),
    byDay: tally(runs.toReversed(), ({ day }) => day),
    hasOlder: rows.length > RUNS_A_PAGE,
  };
}

/** Put the plain way, SQLite would read all runs' events of these types. */
function ofTypes(...types: EventType[]): Prisma.EventWhereInput {
  return { NOT: { type: { notIn: types } } };
}

function fragmentsOf(sections: Layout["sections"]): Fragment[] {
  return sections.flatMap((section) => {
    const why = section.why === "did_not_fit" ? "cut" : section.why;
    if (!why || why === "empty") return [];
    return { title: section.title, why, isWhole: section.offset === null };
  });
}

function tally(runs: LoggedRun[], nameOf: (run: LoggedRun) => string): CutCount[] {
  return [...groupBy(runs, nameOf)].map(([name, some]) => {
    return {
      name,
      runs: some.length,
      affected: some.filter((it) => it.fragments.length > 0).length,
    };
  });
}
