import { BelayError, isBelayError } from "@/lib/errors";
import { loadRules } from "@/lib/hosts/rule-file";
import { type Packing, packRules } from "@/lib/rules/packing/pack";
import { selectRules } from "@/lib/rules/packing/select";
import { zonesOf } from "@/lib/rules/settings/read";
import { maskRules } from "@/lib/runs/mask-rules";
import { boundTokens } from "@/lib/text/tokens";

export interface PackOptions {
  rules: string;
  task: string;
  budget: string;
  json?: boolean;
}

const REFUSED = 1;

/** `belay pack`. Returns the exit code. */
export async function pack(options: PackOptions): Promise<number> {
  const budget = readBudget(options.budget);
  if (options.task.trim() === "") {
    throw new BelayError("invalid", "The task is empty. Give one: --task 'free up disk space'");
  }
  const rules = maskRules(await loadRules(options.rules));
  const selection = selectRules(rules, options.task);
  for (const { why } of rules.skipped) console.error(`${why} The prompt goes without it.`);

  let packing: Packing;
  try {
    packing = packRules({
      rules,
      selection,
      budget,
      countTokens: boundTokens,
      // The bound can be twice the real count, so this much may well lie within the real tail.
      repeatTokens: 2 * zonesOf(rules).tailTokens,
    });
  } catch (error) {
    if (!isBelayError(error)) throw error;
    console.error(error.message);
    return REFUSED;
  }

  const { text: prompt, tokens, repeats, sections } = packing;
  const cut = sections.filter(({ why }) => why === "did_not_fit").map(({ title }) => title);
  if (cut.length > 0) console.error(`Did not fit, in whole or in part: ${cut.join("; ")}.`);
  const { taskType = null, via, risk } = selection;
  const { skipped } = rules;
  const answer = { prompt, tokens, budget, taskType, via, risk, repeats, sections, skipped };
  process.stdout.write(options.json ? `${JSON.stringify(answer)}\n` : prompt);
  return 0;
}

function readBudget(text: string): number {
  const budget = /^\d+([,_]\d{3})*$/.test(text.trim()) ? Number(text.replace(/\D/g, "")) : 0;
  if (budget > 0 && Number.isSafeInteger(budget)) return budget;
  throw new BelayError(
    "invalid",
    `"${text}" is not a budget. Give --budget a whole number of tokens above 0, such as 2000.`,
  );
}
