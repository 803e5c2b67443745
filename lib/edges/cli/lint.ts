import { atOnce, boundTokens, plural } from "@/lib/base";
import { exampleJudge, relativeTo, reveal } from "@/lib/engine/guard";
import {
  countEnforced,
  type RuleSet,
  type Standing,
  wordedRulesOf,
  type Finding,
  findingOfError,
  lintRules,
  type LintSeverity,
} from "@/lib/engine/rules";
import { loadRules } from "@/lib/platform/machines";
import { printOnce } from "./print-once";

/** The JSON answer of `belay lint`. Its fields are a promise to scripts. */
interface Answer {
  /** How many constraints the guard enforces, and how many sentences it enforces how far. */
  enforcement?: Record<Standing | "constraints", number>;
  findings: Finding[];
  /** Null if the rules could not be compiled. */
  tokens: number | null;
  counting: "upper-bound";
}

const SEVERITIES: LintSeverity[] = ["error", "warning", "note"];

/** `belay lint`. Returns the exit code: 1 if any finding is an error. */
export async function lint(path: string, options: { json?: boolean }): Promise<number> {
  const answer: Answer = { ...(await examine(path)), counting: "upper-bound" };
  printOnce(options.json ? JSON.stringify(answer) : asText(answer));
  return answer.findings.some(({ severity }) => severity === "error") ? 1 : 0;
}

async function examine(path: string): Promise<Omit<Answer, "counting">> {
  try {
    const rules = await loadRules(path);
    const report = await lintRules(rules, { countTokens: boundTokens, judge: exampleJudge(rules) });
    return { enforcement: enforcementOf(rules), ...report };
  } catch (error) {
    const finding = findingOfError(error);
    if (!finding) throw error;
    return { findings: [finding], tokens: null };
  }
}

function enforcementOf({ passages, constraints }: RuleSet): Answer["enforcement"] {
  const counts = { constraints: countEnforced(constraints), enforced: 0, partly: 0, advice: 0 };
  for (const { standing } of atOnce(wordedRulesOf(passages))) counts[standing] += 1;
  return counts;
}

function asText({ enforcement: counts, findings, tokens }: Answer): string {
  const lead = counts && [
    `The guard enforces ${plural(counts.constraints, "constraint")}. Of the rules in words, it enforces ${counts.enforced} fully, ${counts.partly} in part and ${counts.advice} not at all.`,
  ];
  const show = relativeTo(process.cwd());
  const lines = findings.flatMap(({ file, line, severity, check, message, fix }) => [
    `${reveal(show(file))}:${line}: ${severity}: ${message} [${check}]`,
    `  ${fix}`,
  ]);
  const totals = SEVERITIES.flatMap((severity) => {
    const own = findings.filter((it) => it.severity === severity);
    const count = own.reduce((sum, { more = 0 }) => sum + 1 + more, 0);
    return count > 0 ? plural(count, severity) : [];
  });
  const size =
    tokens === null
      ? "The rules do not compile, so nothing else was checked."
      : `${plural(tokens, "token")} at most: with no model, counts are an upper bound.`;
  return [...(lead ?? []), ...lines, `${totals.join(", ") || "No findings"}. ${size}`].join("\n");
}
