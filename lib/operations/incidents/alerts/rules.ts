import { z } from "zod";
import { BelayError, rowId, typedText } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { goalInput } from "@/lib/operations/runs";
import {
  type AlertRule,
  type Author,
  getActiveHost,
  recordEvent,
  type Tx,
} from "@/lib/platform/db";
import { forAdmin } from "@/lib/team/auth";
import { queryInput } from "../chart/prometheus";
import { parseMatchers } from "./matchers";

const MOST_RULES = 50;

export const alertRuleInput = z.object({
  matchers: typedText("The labels", 1000),
  task: goalInput.overwrite((task) => maskText(task)),
  hostId: rowId,
  query: queryInput.default(null),
});

export type RuleView = AlertRule & { host: { name: string } };

/** In the order in which they are tried. */
export function listAlertRules(db: Tx): Promise<RuleView[]> {
  return db.alertRule.findMany({
    include: { host: { select: { name: true } } },
    orderBy: { id: "asc" },
  });
}

export const addAlertRule = forAdmin(alertRuleInput, createAlertRule);

export const removeAlertRule = forAdmin(z.object({ ruleId: rowId }), async (tx, actor, input) => {
  const rule = await tx.alertRule.findUnique({ where: { id: input.ruleId } });
  if (!rule) throw new BelayError("conflict", "That rule is already removed.");
  await dropAlertRule(tx, actor, rule);
});

export async function createAlertRule(
  tx: Tx,
  by: Author,
  fields: Omit<AlertRule, "id">,
): Promise<void> {
  const { matchers, task, hostId } = fields;
  parseMatchers(matchers);
  await getActiveHost(tx, hostId);
  if ((await tx.alertRule.count()) >= MOST_RULES)
    throw new BelayError("conflict", `There are ${MOST_RULES} rules, the limit. Remove one first.`);
  const { id: ruleId } = await tx.alertRule.create({ data: fields });
  const data = { ruleId, hostId, matchers, task };
  await recordEvent(tx, { type: "settings.alert_rule_added", data, by });
}

export async function dropAlertRule(
  tx: Tx,
  by: Author,
  { id: ruleId, matchers }: AlertRule,
): Promise<void> {
  await tx.alertRule.delete({ where: { id: ruleId } });
  await recordEvent(tx, { type: "settings.alert_rule_removed", data: { ruleId, matchers }, by });
}
