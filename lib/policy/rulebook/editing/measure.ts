import { boundTokens, type CountTokens } from "@/lib/base";
import { exampleJudge } from "@/lib/engine/guard";
import { type LintReport, lintRules, type RuleSet } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { openModel } from "@/lib/team/settings";

/** Caps example commands times constraints, or a huge file would block its page for minutes. */
const MAX_JUDGEMENTS = 5_000_000;

export interface Counter {
  countTokens: CountTokens;
  /** Whose tokens they are. Missing where the counts are an upper bound. */
  model?: string;
}

/** The planner's own tokenizer if it is at hand. A page never waits for a model to be installed. */
export async function findCounter(ctx: Context): Promise<Counter> {
  const status = ctx.models.status();
  const isAtHand = status.state === "ready" && status.ollamaVersion !== undefined;
  const model = isAtHand ? await openModel(ctx).catch(() => undefined) : undefined;
  if (!model?.countsExactly) return { countTokens: boundTokens };
  return { countTokens: (text) => model.countTokens(text), model: model.name };
}

export function lint(rules: RuleSet, { countTokens }: Counter): Promise<LintReport> {
  const maxCommands = Math.floor(MAX_JUDGEMENTS / rules.constraints.length);
  return lintRules(rules, { countTokens, judge: exampleJudge(rules), maxCommands });
}
