// Adds what agents report to each day's sums. Nothing here touches the ledger or a cap.
import { setImmediate } from "node:timers/promises";
import { batchesOf, BelayError } from "@/lib/base";
import type { AgentSpend, Store, Tx } from "@/lib/platform/db";
import type { Caller } from "@/lib/team/auth";
import { formatDollars } from "../money";
import { type AgentFigures, eachFigure, EVERY_FIGURE, FIGURES, MOST_A_DAY } from "./figures";
import { type Point, readPoints } from "./points";
import { takeNew, toMs } from "./series";

/** Few enough that nobody waits for the write lock. A batch that breaks off is safe to send again. */
const POINTS_AT_ONCE = 200;

type Place = Pick<AgentSpend, "day" | "person" | "model" | "session">;

/** Takes an OTLP export of metrics. Returns what is wrong with each point that it left out. */
export async function recordAgentSpend(
  store: Store,
  caller: Caller,
  body: unknown,
): Promise<string[]> {
  const { points, faults } = readPoints(body);
  const sender = caller.name ?? `the key “${caller.key.name}”`;
  const inOrder = points
    .filter(({ isCumulative, amount }) => isCumulative || amount > 0)
    .sort((a, b) => Number(a.at - b.at));
  let hasAdded = false;
  for (const some of batchesOf(inOrder, POINTS_AT_ONCE)) {
    await store.db.$transaction(async (tx) => {
      const added = await takeNew(tx, some);
      await addToDays(tx, added, sender);
      hasAdded ||= added.length > 0;
    });
    await setImmediate();
  }
  // An idle agent repeats its totals every minute, which should not render every open page.
  if (hasAdded) store.announce("state");
  return faults;
}

async function addToDays(tx: Tx, points: Point[], sender: string): Promise<void> {
  const rows = new Map<string, { place: Place; figures: AgentFigures }>();
  for (const { at, person, model, session, figure, amount } of points) {
    const day = new Date(toMs(at)).toISOString().slice(0, 10);
    const place = { day, person: person || sender, model, session };
    const row = rows.get(JSON.stringify(place)) ?? { place, figures: eachFigure(() => 0) };
    row.figures[figure] += amount;
    rows.set(JSON.stringify(place), row);
  }
  for (const { place, figures } of rows.values()) {
    await tx.agentSpend.upsert({
      where: { day_person_model_session: place },
      create: { ...place, ...eachFigure((figure) => BigInt(figures[figure])) },
      update: eachFigure((figure) => ({ increment: BigInt(figures[figure]) })),
      select: { id: true },
    });
  }
  for (const day of new Set([...rows.values()].map(({ place }) => place.day)))
    await requireBelievable(tx, day);
}

async function requireBelievable(tx: Tx, day: string): Promise<void> {
  const { _sum } = await tx.agentSpend.aggregate({ where: { day }, _sum: EVERY_FIGURE });
  if (FIGURES.every((figure) => Number(_sum[figure]) <= MOST_A_DAY)) return;
  const limit = `${formatDollars(MOST_A_DAY)} or 10^15 tokens`;
  throw new BelayError("invalid", `This would take ${day} over the limit of ${limit} a day.`);
}
