import { inSlices, isLineError, plural } from "@/lib/base";
import { compileSteps, describeConstraint, statedConstraints } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { readRuleSources } from "@/lib/platform/machines";
import { rulesInForce, type RulesInForce } from "@/lib/policy/rulebook";
import { type RuleSet, withCondition } from "./resources";

export interface Trouble {
  reason: string;
  message: string;
  line?: number;
}

/** An object must fit in etcd. The Rules page has them all. */
const MOST_LISTED = 100;

export async function statusOfRuleSet(
  ctx: Context,
  ruleSet: RuleSet,
  host: Host,
  known: Trouble[],
): Promise<RuleSet["status"]> {
  const { publicUrl } = ctx.config;
  const inForce = await rulesInForce(ctx, host);
  const { rules, current, pending } = inForce;
  const stated = current ? statedConstraints(rules) : [];
  const errors = [...known, ...(await findMistakes(host, inForce))];
  const [trouble] = [...errors, ...describeWait(inForce)];
  const status = {
    version: current?.number,
    pendingVersion: pending?.number,
    link: pending
      ? `${publicUrl}/rules/history/${pending.id}`
      : `${publicUrl}/rules?host=${host.id}`,
    enforcedCount: stated.length,
    enforced: stated
      .slice(0, MOST_LISTED)
      .map((it) => ({ line: it.line, meaning: maskText(describeConstraint(it)) })),
    errors: errors.slice(0, MOST_LISTED).map(({ line, message }) => ({ line, message })),
  };
  return withCondition(ruleSet, status, {
    type: "Ready",
    status: trouble ? "False" : "True",
    reason: trouble?.reason ?? "InForce",
    message: trouble
      ? `${trouble.line ? `Line ${trouble.line}: ` : ""}${trouble.message}`
      : `Version ${current?.number} is in force, with ${plural(stated.length, "statement")}.`,
  });
}

/** The rulebook stops at the first, and whoever applies a file wants them all. */
async function findMistakes(
  { rulesFile }: Host,
  { problem, rules }: RulesInForce,
): Promise<Trouble[]> {
  const reason = "InvalidRules";
  if (problem === undefined)
    return rules.skipped.map(({ at, why }) => ({ reason, line: at?.line, message: maskText(why) }));
  const found: Trouble[] = [];
  const sources = await readRuleSources(rulesFile).catch(() => undefined);
  const note = (error: Error): void => {
    if (isLineError(error))
      found.push({ reason, line: error.at.line, message: maskText(error.at.problem) });
  };
  if (sources) await inSlices(compileSteps(sources, note));
  return found.length > 0 ? found : [{ reason, message: problem }];
}

function describeWait({ pending, rejected }: RulesInForce): Trouble[] {
  const meanwhile = "What it tightens already holds.";
  if (pending)
    return [
      {
        reason: "WaitsForAdmin",
        message: `Version ${pending.number} loosens the rules, and waits for an admin. ${meanwhile}`,
      },
    ];
  return rejected
    ? [
        {
          reason: "Rejected",
          message: `An admin rejected version ${rejected.number}. ${meanwhile}`,
        },
      ]
    : [];
}
