import { z } from "zod";
import { type Actor, requireRole } from "@/lib/auth/roles";
import type { Context } from "@/lib/context";
import { getJson } from "@/lib/db/blobs";
import { recordEvent } from "@/lib/db/events";
import { BelayError } from "@/lib/errors";
import { loadRules } from "@/lib/hosts/rule-file";
import { parseInput, rowId, typedText } from "@/lib/input";
import { MASK, maskText } from "@/lib/secrets/mask";
import { assess } from "./assess";
import { type Findings, toFindings } from "./findings";
import { versionOf } from "./rules";
import { createRun } from "./start";
import { mayWaive, waivableRule, withoutRule } from "./waivers";

const waiveInput = z.object({
  stepId: rowId,
  reason: typedText("The reason", 500).overwrite((reason) => maskText(reason)),
});

/**
 * Lifts the one constraint that denied a command, for one new run of just that command, which still
 * waits for approval. Returns the new run's id.
 */
export async function waiveRule(ctx: Context, actor: Actor, input: unknown): Promise<number> {
  requireRole(actor, "approver");
  const { stepId, reason } = parseInput(waiveInput, input);
  const step = await ctx.db.step.findFirst({
    where: { id: stepId, status: "denied" },
    include: { run: { include: { host: true } } },
  });
  if (!step?.assessmentDigest)
    throw new BelayError("not_found", "There is no such denied command.");
  const {
    command,
    run: { host },
  } = step;
  if (!mayWaive(actor, host)) {
    throw new BelayError("forbidden", `On ${host.name} only an admin may waive a rule.`);
  }
  if (command.includes(MASK)) {
    throw new BelayError(
      "invalid",
      "Its secret is no longer stored. Have the command read it from a file.",
    );
  }

  // The person saw the stored denial, so the one of today must be by the same statement.
  const seen = waivableRule(await getJson<Findings>(ctx.db, step.assessmentDigest));
  if (!seen) throw notWaivable();
  const rules = await loadRules(host.rulesFile);
  const today = waivableRule(toFindings(await assess(ctx, host, rules, command), rules, []));
  if (today?.line !== seen.line || today.statement !== seen.statement) {
    throw new BelayError(
      "conflict",
      "The rules or the host have changed since. Start the command again.",
    );
  }
  // A statement can hold several constraints, such as an age and a count. Only one is lifted.
  let position: number | undefined;
  for (const [index, { line }] of rules.constraints.entries()) {
    if (line !== seen.line) continue;
    const { verdict } = await assess(ctx, host, withoutRule(rules, index), command);
    if (verdict !== "deny") position = index;
  }
  if (position === undefined) throw notWaivable();

  return ctx.transact(async (tx) => {
    const runId = await createRun(tx, ctx.config, actor, {
      kind: "command",
      hostId: host.id,
      text: command,
    });
    const data = { ...seen, reason };
    await tx.waiver.create({ data: { ...data, runId, position, ruleVersion: versionOf(rules) } });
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
