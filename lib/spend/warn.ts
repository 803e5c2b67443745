import type { Budget } from "@/lib/db/event-types";
import { recordEvent } from "@/lib/db/events";
import type { BudgetMonth } from "@/lib/db/generated/client";
import type { Tx } from "@/lib/db/store";
import { raiseEmergency } from "@/lib/notifications/emergencies";
import { type Cap, CAPS } from "./budget";
import { nameMonth } from "./calendar";
import { DOLLAR, formatDollars } from "./money";

const WARNING_PERCENT = 80;

const COUNTED: Record<Cap, string> = { review: "billed", overall: "billed or estimated" };

export function isNearCap(spent: number, limit: number): boolean {
  return spent > 0 && spent >= (limit * WARNING_PERCENT) / 100;
}

/**
 * Warns once for each cap and month, and again for a raised cap. `totals` comes from an update in
 * this transaction, whose lock keeps a second process from warning too. True if it warned.
 */
export async function warnOfCaps(tx: Tx, budget: Budget, totals: BudgetMonth): Promise<boolean> {
  const { month } = totals;
  let warned = false;
  for (const cap of CAPS) {
    const [limit, spent] = [budget[`${cap}Cap`], Number(totals[`${cap}Spent`])];
    if (!isNearCap(spent, limit) || totals[`${cap}WarnedCap`] >= limit) continue;
    await tx.budgetMonth.update({ where: { month }, data: { [`${cap}WarnedCap`]: limit } });
    await recordEvent(tx, { type: "budget.warned", data: { cap, month, limit, spent } });
    await raiseEmergency(tx, `budget:${month}:${cap}:${limit}`, {
      type: "budget.warning",
      summary: `${Math.floor((100 * spent) / limit)}% of the ${cap} cap for ${nameMonth(month)} is used`,
      details: [
        `${formatDollars(spent)} of ${formatDollars(limit)} is ${COUNTED[cap]}.`,
        "Paid calls stop when billed dollars reach the cap. An admin can raise it in Settings.",
      ],
      path: `/spend?month=${month}`,
      data: { cap, month, capDollars: limit / DOLLAR, spentDollars: spent / DOLLAR },
    });
    warned = true;
  }
  return warned;
}
