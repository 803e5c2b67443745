import { BelayError, isBelayError } from "@/lib/base";
import { chooseForTask, nameSome, type Packed, packWithoutModel } from "@/lib/engine/rules";
import { loadRules } from "@/lib/platform/machines";

interface PackOptions {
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
  const rules = await loadRules(options.rules);
  const chosen = chooseForTask(rules, options.task);
  for (const { why } of rules.skipped) console.error(`${why} The prompt goes without it.`);

  let packed: Packed;
  try {
    packed = packWithoutModel(chosen, budget);
  } catch (error) {
    if (!isBelayError(error)) throw error;
    console.error(error.message);
    return REFUSED;
  }

  const { prompt, tokens, repeats, sections, didNotFit } = packed;
  if (didNotFit.length > 0)
    console.error(`Did not fit, in whole or in part: ${nameSome(didNotFit).join("; ")}.`);
  const { taskType = null, via, risk } = chosen.selection;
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
