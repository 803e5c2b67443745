import type { Budget, Tx } from "@/lib/platform/db";
import { endEmergency, messageOfEmergency } from "@/lib/team/notifications";
import { monthOf } from "./calendar";
import { DOLLAR, isNearCap } from "./money";

/**
 * Ends the warnings about a month that is over, a cap that has since been raised, or spending that
 * a correction has lowered. After a correction, the same cap can warn again.
 */
export async function endOutdatedWarnings(tx: Tx, budget: Budget): Promise<void> {
  const raised = await tx.emergency.findMany({ where: { openKey: { startsWith: "budget:" } } });
  for (const emergency of raised) {
    const { data } = messageOfEmergency(emergency);
    const month = String(data.month);
    const cap = data.cap === "review" ? "review" : "overall";
    const limit = budget[`${cap}Cap`];
    const totals = await tx.budgetMonth.findUniqueOrThrow({ where: { month } });
    const spent = Number(totals[`${cap}Spent`]);

    const isPast = month < monthOf(new Date(), budget.timeZone);
    const wasRaised = limit / DOLLAR > Number(data.capDollars);
    const wasLowered = spent / DOLLAR < Number(data.spentDollars) && !isNearCap(spent, limit);
    if (wasLowered)
      await tx.budgetMonth.update({ where: { month }, data: { [`${cap}WarnedCap`]: 0 } });
    if (isPast || wasRaised || wasLowered) await endEmergency(tx, emergency.openKey ?? "");
  }
}
