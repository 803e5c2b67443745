import type { Budget } from "@/lib/db/event-types";
import type { Tx } from "@/lib/db/store";
import { endEmergency, messageOfEmergency } from "@/lib/notifications/emergencies";
import { monthOf } from "./calendar";
import { DOLLAR } from "./money";

/** Ends the warnings about a cap that has since been raised, or about a month that is over. */
export async function endOutdatedWarnings(tx: Tx, budget: Budget): Promise<void> {
  const raised = await tx.emergency.findMany({ where: { openKey: { startsWith: "budget:" } } });
  for (const emergency of raised) {
    const { cap, month, capDollars } = messageOfEmergency(emergency).data;
    const limit = cap === "review" ? budget.reviewCap : budget.overallCap;
    const isPast = String(month) < monthOf(new Date(), budget.timeZone);
    if (isPast || limit / DOLLAR > Number(capDollars))
      await endEmergency(tx, emergency.openKey ?? "");
  }
}
