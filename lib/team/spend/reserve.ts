import { BelayError } from "@/lib/base";
import {
  type Budget,
  dataOf,
  type Price,
  type Prisma,
  type Provider,
  type Purpose,
  type Store,
  type Tx,
} from "@/lib/platform/db";
import { type Cap, CAPS, readBudget, REVIEW_TIER } from "./budget";
import { dayOf, nameMonth } from "./calendar";
import type { Tier } from "./describe";
import { holdDeadline, sweepHolds } from "./holds";
import { formatDollars } from "./money";
import { costOf, findPrice } from "./prices";
import { warnOfCap, warnOfCaps } from "./warn";

export interface Attribution {
  tier: Tier;
  provider: Provider;
  purpose: Purpose;
  /** With a run, the host, the requester and the task type are the run's. */
  runId?: number;
  hostId?: number;
  requesterId?: string;
  /** For a call with no run, what it is for: "warm-up". */
  taskType?: string;
}

export interface PlannedCall extends Attribution {
  model: string;
  /** The most tokens in and out that it can be billed for. */
  bounds(): [number, number];
}

interface Reservation {
  id: number;
  price: Price;
}

type Row = Prisma.ModelCallUncheckedCreateInput;
type Entered = (Reservation | { refusal: string }) & { warned: boolean };

/** Enters a call in the ledger before it is sent, or throws and enters nothing. */
export async function reserve(store: Store, call: PlannedCall): Promise<Reservation> {
  const outcome = await store.db.$transaction((tx) => enter(tx, call));
  if (outcome.warned) store.announce("state");
  if ("refusal" in outcome) {
    // A dead process's hold must show as spent on the page that the refusal sends people to.
    await sweepHolds(store);
    throw new BelayError("over_budget", outcome.refusal);
  }
  return { id: outcome.id, price: outcome.price };
}

async function enter(tx: Tx, call: PlannedCall): Promise<Entered> {
  const { tier, provider, purpose, model, runId } = call;
  const budget = await readBudget(tx);
  const price = await findPrice(tx, budget, call);
  if (!price) {
    throw new BelayError(
      "invalid",
      `${model} has no price, so Belay cannot keep it within the budget and did not call it. ` +
        "An admin can enter one, or 0 for a server of your own, in Settings under Budget.",
    );
  }
  const createdAt = new Date();
  const day = dayOf(createdAt, budget.timeZone);
  const month = day.slice(0, 7);
  const row = { tier, provider, purpose, model, runId, createdAt, day, month, ...price };
  const create = async (
    charge: Pick<Row, "charge" | "cost" | "hold" | "heldUntil">,
  ): Promise<Reservation> => {
    const data = { ...row, ...(await attribute(tx, call)), ...charge };
    return { ...(await tx.modelCall.create({ data, select: { id: true } })), price };
  };

  const estimate = provider === "ollama" ? price.perCall : 0;
  const totals = await tx.budgetMonth.upsert({
    where: { month },
    create: { month, overallSpent: estimate },
    update: { overallSpent: { increment: estimate } },
  });
  if (provider === "ollama") {
    const warned = await warnOfCaps(tx, budget, totals);
    return { ...(await create({ charge: "estimated", cost: estimate })), warned };
  }

  const hold = costOf(price, ...call.bounds());
  if (hold > 0 && !(await takeRoom(tx, budget, month, call, hold))) {
    const room = (cap: Cap): number => ceiling(budget, cap, call) - Number(totals[`${cap}Taken`]);
    const cap = capsOn(call).find((it) => room(it) < hold) ?? "overall";
    const warned = purpose === "live" && (await warnOfCap(tx, budget, totals, cap));
    return { refusal: explainRefusal(budget, month, call, { cap, room: room(cap), hold }), warned };
  }
  const held = await create({ charge: "held", cost: 0, hold, heldUntil: holdDeadline() });
  return { ...held, warned: false };
}

/** The check and the write are one statement, so no two calls can take the same room. */
async function takeRoom(
  tx: Tx,
  budget: Budget,
  month: string,
  call: Attribution,
  hold: number,
): Promise<boolean> {
  const where: Prisma.BudgetMonthWhereInput = { month };
  const data: Prisma.BudgetMonthUpdateManyMutationInput = {};
  for (const cap of capsOn(call)) {
    where[`${cap}Taken`] = { lte: ceiling(budget, cap, call) - hold };
    data[`${cap}Taken`] = { increment: hold };
  }
  return (await tx.budgetMonth.updateMany({ where, data })).count === 1;
}

function capsOn({ tier }: Attribution): readonly Cap[] {
  return tier === REVIEW_TIER ? CAPS : ["overall"];
}

function ceiling(budget: Budget, cap: Cap, { purpose }: Attribution): number {
  const limit = budget[`${cap}Cap`];
  return purpose === "live" ? limit : (limit / 100) * (100 - budget.livePercent);
}

function explainRefusal(
  budget: Budget,
  month: string,
  call: Attribution,
  { cap, room, hold }: { cap: Cap; room: number; hold: number },
): string {
  const kept =
    call.purpose === "live"
      ? ""
      : ` for evaluations, as the last ${budget.livePercent}% is kept for live runs`;
  return (
    `The ${cap} cap of ${formatDollars(budget[`${cap}Cap`])} for ${nameMonth(month)} has ` +
    `${formatDollars(Math.max(room, 0))} left${kept}, and this call could cost ` +
    `${formatDollars(hold)}. An admin can raise the cap in Settings under Budget.`
  );
}

async function attribute(
  tx: Tx,
  { runId, hostId, requesterId, taskType }: Attribution,
): Promise<Pick<Row, "hostId" | "requesterId" | "taskType">> {
  if (runId === undefined) return { hostId, requesterId, taskType };
  const run = await tx.run.findUniqueOrThrow({
    where: { id: runId },
    select: { hostId: true, requesterId: true },
  });
  const packed = await tx.event.findFirst({
    where: { runId, type: "prompt.packed" },
    orderBy: { seq: "desc" },
    select: { seq: true, data: true },
  });
  return {
    ...run,
    taskType: packed ? dataOf(packed, "prompt.packed").chosen?.taskType : undefined,
  };
}
