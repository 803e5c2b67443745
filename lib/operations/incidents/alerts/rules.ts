import { z } from "zod";
import { BelayError, rowId, typedText } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { goalInput } from "@/lib/operations/runs";
import { type AlertRule, getHost, recordEvent, type Tx } from "@/lib/platform/db";
import { forAdmin } from "@/lib/team/auth";
import { queryInput } from "../chart/prometheus";
import { parseMatchers } from "./matchers";

const MOST_RULES = 50;

const ruleInput = z.object({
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

export const addAlertRule = forAdmin(ruleInput, async (tx, actor, fields) => {
  const { matchers, task, hostId } = fields;
  parseMatchers(matchers);
  await getHost(tx, hostId);
  if ((await tx.alertRule.count()) >= MOST_RULES)
    throw new BelayError("conflict", `There are ${MOST_RULES} rules, the limit. Remove one first.`);
  const { id: ruleId } = await tx.alertRule.create({ data: fields });
  const data = { ruleId, hostId, matchers, task };
  await recordEvent(tx, { type: "settings.alert_rule_added", data, by: actor });
});

export const removeAlertRule = forAdmin(z.object({ ruleId: rowId }), async (tx, actor, input) => {
  const { ruleId } = input;
  const rule = await tx.alertRule.findUnique({ where: { id: ruleId } });
  if (!rule) throw new BelayError("conflict", "That rule is already removed.");
  await tx.alertRule.delete({ where: { id: ruleId } });
  const data = { ruleId, matchers: rule.matchers };
  await recordEvent(tx, { type: "settings.alert_rule_removed", data, by: actor });
});
