import { z } from "zod";
import { BelayError, rowId, typedText } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { recordEvent } from "@/lib/platform/db";
import { forAdmin } from "@/lib/team/auth";
import { readBudget } from "./budget";
import { endOutdatedWarnings } from "./end-warnings";
import { settle } from "./holds";
import { dollarsInput } from "./money";

const MAX_COST = 10_000;

const correctionInput = z.object({
  callId: rowId,
  cost: dollarsInput("The cost", MAX_COST),
  reason: typedText("The reason", 500).overwrite((reason) => maskText(reason)),
});

/** Replaces a charge that Belay had to assume with what the provider's own records show. */
export const correctCharge = forAdmin(correctionInput, async (tx, actor, input) => {
  const { callId, cost, reason } = input;
  const call = await tx.modelCall.findFirst({ where: { id: callId, charge: "assumed" } });
  if (!call) throw new BelayError("conflict", "This charge is no longer assumed, so it stays.");
  await settle(tx, call, { charge: "billed", cost });
  await endOutdatedWarnings(tx, await readBudget(tx));
  const data = { callId, model: call.model, before: Number(call.cost), after: cost, reason };
  await recordEvent(tx, { type: "budget.charge_corrected", data, by: actor });
});
