import { type Budget, type BudgetMonth, recordEvent, type Tx } from "@/lib/platform/db";
import { raiseEmergency } from "@/lib/team/notifications";
import { type Cap, CAPS } from "./budget";
import { nameMonth } from "./calendar";
import { DOLLAR, formatDollars, isNearCap } from "./money";

const COUNTED: Record<Cap, string> = { review: "billed", overall: "billed or estimated" };

/**
 * Warns once for each cap and month, and again for a raised cap. `totals` comes from an update in
 * this transaction, whose lock keeps a second process from warning too. True if it warned.
 */
export async function warnOfCaps(tx: Tx, budget: Budget, totals: BudgetMonth): Promise<boolean> {
  let warned = false;
  for (const cap of CAPS) {
    if (!isNearCap(Number(totals[`${cap}Spent`]), budget[`${cap}Cap`])) continue;
    if (await warnOfCap(tx, budget, totals, cap)) warned = true;
  }
  return warned;
}

/** Also for a refused call: its hold is far more than it costs, so that can come long before 80%. */
export async function warnOfCap(
  tx: Tx,
  budget: Budget,
  totals: BudgetMonth,
  cap: Cap,
): Promise<boolean> {
  const { month } = totals;
  const [limit, spent] = [budget[`${cap}Cap`], Number(totals[`${cap}Spent`])];
  if (totals[`${cap}WarnedCap`] >= limit) return false;
  await tx.budgetMonth.update({ where: { month }, data: { [`${cap}WarnedCap`]: limit } });
  await recordEvent(tx, { type: "budget.warned", data: { cap, month, limit, spent } });
  const share = `${Math.floor((100 * spent) / limit)}% of the ${cap} cap for ${nameMonth(month)}`;
  const isNear = isNearCap(spent, limit);
  await raiseEmergency(tx, `budget:${month}:${cap}:${limit}`, {
    type: "budget.warning",
    summary: isNear ? `${share} is used` : `Paid calls are refused with ${share} used`,
    details: [
      `${formatDollars(spent)} of ${formatDollars(limit)} is ${COUNTED[cap]}.`,
      isNear
        ? "Paid calls stop when billed dollars reach the cap. An admin can raise it in Settings."
        : "The most that a call could cost does not fit in the rest. An admin can raise the cap in Settings.",
    ],
    path: `/spend?month=${month}`,
    data: { cap, month, capDollars: limit / DOLLAR, spentDollars: spent / DOLLAR },
  });
  return true;
}
