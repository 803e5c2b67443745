import type { Context } from "@/lib/context";
import type { Host } from "@/lib/db/generated/client";
import type { LintReport } from "@/lib/rules/lint/types";
import type { RuleSet } from "@/lib/rules/types";
import { maskRules } from "@/lib/runs/mask-rules";
import { rulesInForce, type RulesInForce } from "../in-force";
import { flaggedExamples, type FlaggedExample } from "../loading/examples";
import { findCounter, lint } from "./measure";

interface Reading extends LintReport {
  /** Masked. */
  rules: RuleSet;
  /** Whose tokens were counted. Missing for an upper bound. */
  model?: string;
}

export interface Inspection extends Reading, Omit<RulesInForce, "rules"> {
  flagged: FlaggedExample[];
}

/** A page is rendered again at every event, and the rules seldom change between two. */
const readings = new WeakMap<RuleSet, Reading>();

/** The rules in force on a host as people may see them, with all that is wrong with them. */
export async function inspectRules(ctx: Context, host: Host): Promise<Inspection> {
  const { rules, ...state } = await rulesInForce(ctx, host);
  const counter = await findCounter(ctx);
  let reading = readings.get(rules);
  if (!reading || reading.model !== counter.model) {
    reading = { rules: maskRules(rules), model: counter.model, ...(await lint(rules, counter)) };
    readings.set(rules, reading);
  }
  return { ...state, ...reading, flagged: await flaggedExamples(ctx, host, rules) };
}
