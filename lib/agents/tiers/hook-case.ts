// What the tiers are told about a hook's command. Belay cannot look at that machine, so it is only
// what the hook sent, and they are told as much.
import type { Advice, Dossier, QuotedRule } from "@/lib/agents/advisers";
import { oneLine } from "@/lib/base";
import type { HookCall, Tx } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { describeFiles, describeNow } from "./case";

export const ONLY_CITED = "Of the rules, Belay has only the lines that the agent's hook cited.";

export async function describeCall(
  db: Tx,
  { cwd }: HookCall,
  command: string,
  assessment: StoredAssessment,
): Promise<Dossier> {
  return {
    command,
    effect: assessment.summary,
    files: describeFiles(assessment, cwd),
    time: await describeNow(db),
    resources: "Unknown. It runs on an agent's machine, which Belay cannot look at.",
    services: ["Their state is unknown, for the same reason."],
  };
}

export function describeIntent({ client, intent }: HookCall): string {
  return `The agent ${client} wants to run this. ${intent ? `It says: ${intent}` : "It did not say why."}`;
}

export function citedRules({ reasons }: StoredAssessment): QuotedRule[] {
  const rules = reasons.flatMap(({ file, line, quote }) =>
    file && line && quote ? { file, line, text: oneLine(quote) } : [],
  );
  return [...new Map(rules.map((it) => [it.text, it])).values()];
}

/** Review is given each line as a file of its own, and so cites it as line 1. */
export function withRealLines(advice: Advice, rules: QuotedRule[]): Advice {
  return {
    ...advice,
    cited: rules.filter(({ text }) => advice.cited.some((it) => it.text === text)),
  };
}
