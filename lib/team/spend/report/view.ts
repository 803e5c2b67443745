import type { ModelCall, Store, Tx } from "@/lib/platform/db";
import { type Cap, readBudget, REVIEW_TIER } from "../budget";
import { addMonths, daysOf, isMonth, monthOf, startOf } from "../calendar";
import { type Tier, TIER_NAMES, TIERS } from "../describe";
import { addUp, type Amounts, type SpendLine } from "./amounts";
import { breakDown, type Breakdowns, listDearestRuns, listMonths } from "./breakdowns";
import { forecast } from "./forecast";
import {
  countSettled,
  type Latency,
  measureLatency,
  priceAtTopTier,
  type Settler,
  type TopTier,
} from "./tiers";

const ASSUMED_SHOWN = 10;

export interface CapUse {
  cap: Cap;
  limit: number;
  billed: number;
  /** Null for the review cap, which takes no notice of estimates. */
  estimated: number | null;
  /** For calls under way. */
  held: number;
  /** Whether the team was told that it is near, or that a call did not fit under it. */
  hasWarned: boolean;
  /** At the end of the month. Only the current month has one. */
  forecast: Pick<CapUse, "billed" | "estimated"> | null;
}

export type AssumedCall = Pick<ModelCall, "id" | "model" | "createdAt" | "error"> & {
  cost: number;
};

export interface Day {
  day: string;
  tiers: Record<Tier, Amounts>;
}

interface Totals {
  month: string;
  currentMonth: string;
  timeZone: string;
  total: Amounts;
  /** The part of the billed total that no provider reported. */
  assumed: Amounts;
  caps: CapUse[];
  days: Day[];
  tiers: SpendLine[];
}

export interface Spend extends Totals, Breakdowns {
  /** The dearest ones. */
  assumedCalls: AssumedCall[];
  months: SpendLine[];
  runs: SpendLine[];
  settled: Record<Settler, number>;
  latencies: Latency[];
  topTier: TopTier | null;
}

/** Everything on the Spend page, read at one moment. What is no month stands for the current one. */
export function viewSpend(store: Store, month?: unknown): Promise<Spend> {
  const now = new Date();
  return store.db.$transaction((tx) => read(tx, month, now));
}

/** Only this month's caps. */
export function viewCaps(store: Store): Promise<CapUse[]> {
  return store.db.$transaction(async (tx) => (await readTotals(tx, undefined, new Date())).caps);
}

async function read(tx: Tx, asked: unknown, now: Date): Promise<Spend> {
  const totals = await readTotals(tx, asked, now);
  const { month, timeZone, total } = totals;
  const [start, end] = [startOf(month, timeZone), startOf(addMonths(month, 1), timeZone)];
  return {
    ...totals,
    ...(await breakDown(tx, month)),
    assumedCalls: totals.assumed.calls > 0 ? await listAssumed(tx, month) : [],
    months: await listMonths(tx),
    runs: await listDearestRuns(tx, month, total),
    settled: await countSettled(tx, start, end),
    latencies: await measureLatency(tx, month),
    topTier: await priceAtTopTier(tx, await readBudget(tx), month),
  };
}

async function listAssumed(tx: Tx, month: string): Promise<AssumedCall[]> {
  const calls = await tx.modelCall.findMany({
    where: { month, charge: "assumed" },
    select: { id: true, model: true, createdAt: true, error: true, cost: true },
    orderBy: [{ cost: "desc" }, { id: "desc" }],
    take: ASSUMED_SHOWN,
  });
  return calls.map((call) => ({ ...call, cost: Number(call.cost) }));
}

async function readTotals(tx: Tx, asked: unknown, now: Date): Promise<Totals> {
  const budget = await readBudget(tx);
  const { timeZone } = budget;
  const currentMonth = monthOf(now, timeZone);
  const month = isMonth(asked) ? asked : currentMonth;
  const end = startOf(addMonths(month, 1), timeZone);

  const groups = await tx.modelCall.groupBy({
    by: ["day", "tier", "charge"],
    where: { month },
    _count: true,
    _sum: { cost: true, hold: true },
  });
  const ofTier = (tier: Tier): typeof groups => groups.filter((group) => group.tier === tier);
  const heldIn = (some: typeof groups): number =>
    some.reduce((sum, { charge, _sum }) => sum + (charge === "held" ? Number(_sum.hold) : 0), 0);
  const onDay = (day: string, tier: Tier): Amounts =>
    addUp(ofTier(tier).filter((group) => group.day === day));

  const [total, review] = [addUp(groups), addUp(ofTier(REVIEW_TIER))];
  const ahead = month === currentMonth ? await forecast(tx, month, now, end) : null;
  const warned = await tx.budgetMonth.findUnique({ where: { month } });
  const hasWarned = (cap: Cap): boolean =>
    budget[`${cap}Cap`] > 0 && (warned?.[`${cap}WarnedCap`] ?? 0) >= budget[`${cap}Cap`];
  const caps: CapUse[] = [
    {
      cap: "review",
      limit: budget.reviewCap,
      hasWarned: hasWarned("review"),
      billed: review.billed,
      estimated: null,
      held: heldIn(ofTier(REVIEW_TIER)),
      forecast: ahead && { billed: review.billed + ahead.review, estimated: null },
    },
    {
      cap: "overall",
      limit: budget.overallCap,
      hasWarned: hasWarned("overall"),
      billed: total.billed,
      estimated: total.estimated,
      held: heldIn(groups),
      forecast: ahead && {
        billed: total.billed + ahead.billed,
        estimated: total.estimated + ahead.estimated,
      },
    },
  ];

  return {
    month,
    currentMonth,
    timeZone,
    total,
    caps,
    assumed: addUp(groups.filter(({ charge }) => charge === "assumed")),
    days: daysOf(month).map((day) => ({
      day,
      tiers: { 1: onDay(day, 1), 2: onDay(day, 2), 3: onDay(day, 3) },
    })),
    tiers: TIERS.map((tier) => ({ name: TIER_NAMES[tier], ...addUp(ofTier(tier)) })),
  };
}
