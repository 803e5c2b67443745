import { z } from "zod";
import { BelayError, parseInput, rowId, typedText } from "@/lib/base";
import { withoutRule } from "@/lib/engine/guard";
import { isSameLine } from "@/lib/engine/rules";
import { MASK, maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { recordEvent } from "@/lib/platform/db";
import { assess, readAssessment, toStored } from "@/lib/policy/assessment";
import { rulesInForce } from "@/lib/policy/rulebook";
import { type Actor, requireRole } from "@/lib/team/auth";
import { createRun } from "./start";
import { waiveCall } from "./waive-call";
import { mayWaive, waivableRule } from "./waivers";

/** Why a person decided as they did. It is stored, so it is masked. */
export const reasonInput = typedText("The reason", 500).overwrite((reason) => maskText(reason));

const waiveInput = z.object({ stepId: rowId, reason: reasonInput });

/**
 * Starts a new run of a denied command, with the one constraint that denied it lifted. The
 * command still needs approval. Returns the new run's id.
 */
export async function waiveRule(ctx: Context, actor: Actor, input: unknown): Promise<number> {
  requireRole(actor, "approver");
  const { stepId, reason } = parseInput(waiveInput, input);
  const step = await ctx.db.step.findFirst({
    where: { id: stepId, status: "denied" },
    include: { run: { include: { host: true, hookCall: true } } },
  });
  if (!step?.assessmentDigest)
    throw new BelayError("not_found", "There is no such denied command.");
  const { command } = step;
  const { host, hookCall: call } = step.run;
  if (!mayWaive(actor, host)) {
    throw new BelayError("forbidden", `On ${host.name} only an admin may waive a rule.`);
  }
  if (command.includes(MASK)) {
    throw new BelayError(
      "invalid",
      "Its secret is no longer stored. Have the command read it from a file.",
    );
  }

  // The person saw the stored denial, so the same statement must still be what denies it.
  const seen = waivableRule(await readAssessment(ctx.db, step.assessmentDigest));
  if (!seen) throw notWaivable();
  if (call) {
    const denied = { step, run: step.run, call, rule: seen, reason };
    return ctx.transact((tx) => waiveCall(tx, ctx.config, actor, denied));
  }
  const { rules } = await rulesInForce(ctx, host);
  const today = waivableRule(toStored(await assess(ctx, host, rules, command), rules, []));
  if (!today || !isSameLine(today, seen) || today.statement !== seen.statement) {
    throw new BelayError(
      "conflict",
      "The rules or the host have changed since. Start the command again.",
    );
  }
  // A statement can hold several constraints, such as an age and a count. Only one is lifted.
  let position: number | undefined;
  for (const [index, constraint] of rules.constraints.entries()) {
    if (!isSameLine(constraint, seen)) continue;
    const { verdict } = await assess(ctx, host, withoutRule(rules, index), command);
    if (verdict !== "deny") position = index;
  }
  if (position === undefined) throw notWaivable();

  return ctx.transact(async (tx) => {
    // This write changes nothing but locks the row, so two waivers at once cannot both succeed.
    await tx.step.update({ where: { id: stepId }, data: { status: "denied" } });
    const earlier = await tx.step.findUnique({ where: { replacesId: stepId } });
    if (earlier)
      throw new BelayError("conflict", `It was already waived, as run ${earlier.runId}.`);
    const again = { kind: "command", hostId: host.id, text: command, replacesId: stepId } as const;
    const runId = await createRun(tx, ctx.config, actor, again);
    const data = { ...seen, file: seen.file === rules.root ? undefined : seen.file, reason };
    await tx.waiver.create({ data: { ...data, runId, position, ruleVersion: rules.version } });
    await recordEvent(tx, { type: "rule.waived", data, runId, by: actor });
    return runId;
  });
}

function notWaivable(): BelayError {
  return new BelayError(
    "forbidden",
    "A waiver lifts one constraint of the rule file, and this command is denied on other grounds too.",
  );
}
