import { messageOf } from "@/lib/errors";
import { maskText } from "@/lib/secrets/mask";
import { groupBy } from "@/lib/shell/effects";
import { formatNumber } from "@/lib/text/format";
import type { Judge, Ruling } from "../graph/types";
import type { RuleSet } from "../types";
import { checkContradictions, checkExamples } from "./conflicts";
import { checkDangers } from "./danger";
import { checkHidden, revealHidden } from "./hidden";
import { checkExampleSize, checkLength, checkPlaces, checkSections } from "./layout";
import { checkAlternatives, checkLeads, checkVagueness } from "./style";
import { toSubject } from "./subject";
import { DEFAULT_THRESHOLDS, readThresholds } from "./thresholds";
import {
  CHECKS,
  type Finding,
  type LintOptions,
  type LintReport,
  type Problem,
  type Subject,
} from "./types";

export type { Check, Finding, LintOptions, LintReport, Severity, Thresholds } from "./types";

const FILE_CHECKS = [
  checkHidden,
  checkPlaces,
  checkLength,
  checkExampleSize,
  checkDangers,
  checkLeads,
  checkAlternatives,
  checkVagueness,
];
/** Each is held against every rule. */
const MAX_COMMANDS = 1000;

/** In messages, secrets are masked and hidden characters shown. */
export async function lintRules(rules: RuleSet, options: LintOptions): Promise<LintReport> {
  const settings = rules.documents.map(readThresholds);
  const subjects = rules.documents.map((document, index) => {
    const own = { ...settings[0]?.thresholds, ...settings[index]?.thresholds };
    const thresholds = { ...DEFAULT_THRESHOLDS, ...own, ...options.thresholds };
    return toSubject(document, rules, thresholds, options.countTokens);
  });
  const [main] = subjects;
  if (!main) return { findings: [], tokens: 0 };

  const problems = [
    ...settings.flatMap((it) => it.problems),
    ...checkSkipped(rules),
    ...checkSections(main, rules.passages),
    ...subjects.flatMap((subject) => FILE_CHECKS.flatMap((check) => check(subject))),
    ...(await checkCommands(rules, subjects, options.judge)),
  ];
  const byFile = groupBy(problems, ({ file }) => file);
  const files = new Set([...subjects.map(({ file }) => file), ...byFile.keys()]);
  const findings = [...files].flatMap((file) =>
    toFindings(byFile.get(file) ?? [], subjects.find((it) => it.file === file) ?? main),
  );
  return { findings, tokens: subjects.reduce((sum, { tokens }) => sum + tokens, 0) };
}

/** The finding for an error that names a file and a line, as those of `compileRules` do. */
export function findingOfError(error: unknown): Finding | undefined {
  const [, file, line, problem] = /^(\/.*?), line (\d+): ([^]*)$/.exec(messageOf(error)) ?? [];
  if (!file || !problem) return undefined;
  // These errors give the cause, and then the remedy.
  const [cause = "", ...remedy] = problem.split(/(?<=\.) (?=[A-Z])/);
  const message = cause.replace(/^[a-z](?=[a-z]* )/, (it) => it.toUpperCase());
  const fix = remedy.join(" ") || "Correct this line.";
  return toFinding({ check: "invalid", file, line: Number(line), message, fix });
}

function checkSkipped({ skipped }: RuleSet): Problem[] {
  return skipped.map(({ file, why, at }) => ({
    ...{ check: "skipped-import", file: at?.file ?? file, line: at?.line ?? 1 },
    message: `Its rules are left out, and no permission counts. ${why}`,
    fix: at ? "Mend the file, or remove this import." : "Mend the file, or remove it.",
  }));
}

async function checkCommands(
  rules: RuleSet,
  subjects: Subject[],
  judge?: Judge,
): Promise<Problem[]> {
  if (!judge) return checkContradictions(rules);
  const rulings = new Map<string, Ruling[]>();
  const limited: Judge = async (command) => {
    const found = rulings.get(command) ?? (rulings.size < MAX_COMMANDS ? await judge(command) : []);
    rulings.set(command, found);
    return found;
  };
  const found = [await checkContradictions(rules, limited)];
  for (const subject of subjects) found.push(await checkExamples(subject, limited));
  if (rulings.size <= MAX_COMMANDS) return found.flat();

  const [most, all] = [MAX_COMMANDS, rulings.size].map(formatNumber);
  const unchecked: Problem = {
    ...{
      check: "example-breaks-rule",
      severity: "warning",
      file: subjects[0]?.file ?? "",
      line: 1,
    },
    message: `Only the first ${most} of ${all} commands were held against the rules.`,
    fix: "Move what is not a rule to another file.",
  };
  return [unchecked, ...found.flat()];
}

/** One file's findings by line, with only the first few of each check. */
function toFindings(problems: Problem[], { thresholds }: Subject): Finding[] {
  const wanted = problems.filter(({ check }) => !thresholds.off.includes(check));
  // By severity too, so that warnings cannot crowd out an error.
  const groups = groupBy(
    wanted.sort(byLine),
    ({ check, severity = CHECKS[check] }) => check + severity,
  );
  return [...groups.values()]
    .flatMap((group) => {
      const listed = group.slice(0, thresholds.repeats).map(toFinding);
      const [last, more] = [listed.at(-1), group.length - listed.length];
      if (last && more > 0) {
        last.more = more;
        last.message += ` (${formatNumber(more)} more like this below.)`;
      }
      return listed;
    })
    .sort(byLine);
}

function toFinding({
  check,
  severity = CHECKS[check],
  file,
  line,
  message,
  fix,
}: Problem): Finding {
  const safe = (text: string): string => revealHidden(maskText(text));
  return { check, severity, file, line, message: safe(message), fix: safe(fix) };
}

function byLine(a: { line: number }, b: { line: number }): number {
  return a.line - b.line;
}
