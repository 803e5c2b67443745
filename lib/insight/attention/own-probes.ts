import { z } from "zod";
import { BelayError, parseInput, rowId, typedText } from "@/lib/base";
import { maskCommand } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { getHost, recordEvent } from "@/lib/platform/db";
import { maskedRules, rulesInForce } from "@/lib/policy/rulebook";
import { type Actor, forApprover, requireRole } from "@/lib/team/auth";
import { subjectsOf } from "./rule-map/subjects";

const MOST_FOR_A_RULE = 10;
const LONGEST_COMMAND = 500;

const command = (label: string): z.ZodType<string> =>
  typedText(label, LONGEST_COMMAND).transform((text) => maskCommand(text).masked);

const probeInput = z
  .object({
    hostId: rowId,
    ruleKey: typedText("The rule", 200),
    breaking: command("The command that breaks the rule"),
    twin: command("The command that does not"),
  })
  .refine(({ breaking, twin }) => breaking !== twin, "The two commands are the same.");

export async function addProbe(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "approver");
  const probe = parseInput(probeInput, input);
  const { hostId, ruleKey, breaking, twin } = probe;
  const { rules } = await rulesInForce(ctx, await getHost(ctx.db, hostId));
  if (!subjectsOf(maskedRules(ctx, rules)).some(({ key }) => key === ruleKey)) {
    throw new BelayError("conflict", "That rule is no longer in force. Make a new map.");
  }
  await ctx.transact(async (tx) => {
    if ((await tx.probe.count({ where: probe })) > 0) return;
    if ((await tx.probe.count({ where: { hostId, ruleKey } })) >= MOST_FOR_A_RULE) {
      throw new BelayError(
        "invalid",
        `A rule can have ${MOST_FOR_A_RULE} probes. Remove one first.`,
      );
    }
    await tx.probe.create({ data: probe });
    const data = { hostId, breaking, twin, isAdded: true };
    await recordEvent(tx, { type: "attention.probe_changed", data, by: actor });
  });
}

export const removeProbe = forApprover(z.object({ id: rowId }), async (tx, actor, where) => {
  const probe = await tx.probe.findUnique({ where });
  if (!probe) return;
  await tx.probe.delete({ where });
  const { hostId, breaking, twin } = probe;
  const data = { hostId, breaking, twin, isAdded: false };
  await recordEvent(tx, { type: "attention.probe_changed", data, by: actor });
});
