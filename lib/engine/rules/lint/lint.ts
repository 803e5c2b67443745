import { formatNumber, groupBy, inSlices, type Steps } from "@/lib/base";
import type { Judge, Ruling } from "../graph/types";
import { readSettings } from "../settings/read";
import { weightsFor } from "../settings/weights";
import type { RuleSet } from "../types";
import { checkContradictions, checkExamples } from "./conflicts";
import { checkDangers } from "./danger";
import { checkHidden } from "./hidden";
import { checkExampleSize, checkLength, checkPlaces, checkSections } from "./layout";
import { checkPermissions } from "./permissions";
import { attempt, toFindings } from "./problems";
import { checkAlternatives, checkLeads, checkVagueness } from "./style";
import { toSubject } from "./subject";
import { DEFAULT_THRESHOLDS, readThresholds } from "./thresholds";
import {
  type Finding,
  isAboutPosition,
  type LintOptions,
  type LintReport,
  type Problem,
  type Subject,
} from "./types";
import { checkUnclosed } from "./unclosed";
import { checkUnsettled } from "./unsettled";

const FILE_CHECKS = [
  checkHidden,
  checkUnclosed,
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
  const mistakes: Problem[] = [];
  const weights = attempt(() => readSettings(rules), mistakes)?.weights;
  const shared = weights && {
    ...weights.zones,
    exampleShare: weightsFor(weights, { risk: "medium" }).examples,
  };
  const stated = rules.documents.map((document) => readThresholds(document, mistakes));
  const subjects: Subject[] = [];
  for (const [index, document] of rules.documents.entries()) {
    const own = { ...shared, ...stated[0], ...stated[index] };
    const thresholds = { ...DEFAULT_THRESHOLDS, ...own, ...options.thresholds };
    subjects.push(await inSlices(toSubject(document, rules, thresholds, options.countTokens)));
  }
  const [main] = subjects;
  if (!main) return { findings: [], tokens: 0 };

  const problems = [
    ...mistakes,
    ...checkSkipped(rules),
    ...(await inSlices(checkUnsettled(rules))),
    ...(await inSlices(checkPermissions(rules))),
    ...checkSections(main, rules.passages),
    ...(await inSlices(checkFiles(subjects))),
    ...(await checkCommands(rules, subjects, options)),
  ];
  const byFile = groupBy(problems, ({ file }) => file);
  const files = new Set([...subjects.map(({ file }) => file), ...byFile.keys()]);
  const findings = [...files].flatMap((file) =>
    toFindings(
      byFile.get(file) ?? [],
      (subjects.find((it) => it.file === file) ?? main).thresholds,
    ),
  );
  findings.sort((a, b) => rank(a) - rank(b));
  return { findings, tokens: subjects.reduce((sum, { tokens }) => sum + tokens, 0) };
}

function rank(finding: Finding): number {
  if (finding.check === "unsettled") return Number(finding.severity === "note");
  if (finding.check === "unstated-permission") return 2;
  return isAboutPosition(finding) ? 4 : 3;
}

function* checkFiles(subjects: Subject[]): Steps<Problem[]> {
  const found: Problem[][] = [];
  for (const subject of subjects) {
    for (const check of FILE_CHECKS) {
      const result = check(subject);
      found.push(Array.isArray(result) ? result : yield* result);
      yield;
    }
  }
  return found.flat();
}

function checkSkipped({ skipped }: RuleSet): Problem[] {
  return skipped.map(({ file, why, at }) => ({
    ...{ check: "skipped-import", file: at?.file ?? file, line: at?.line ?? 1 },
    message: `Its rules are left out, and no permission counts. ${why}`,
    fix: at ? "Fix the file, or remove this import." : "Fix the file, or remove it.",
  }));
}

async function checkCommands(
  rules: RuleSet,
  subjects: Subject[],
  { judge, maxCommands = Infinity }: LintOptions,
): Promise<Problem[]> {
  if (!judge) return checkContradictions(rules);
  const limit = Math.min(maxCommands, MAX_COMMANDS);
  const rulings = new Map<string, Ruling[]>();
  const limited: Judge = async (command) => {
    const found = rulings.get(command) ?? (rulings.size < limit ? await judge(command) : []);
    rulings.set(command, found);
    return found;
  };
  const found = [await checkContradictions(rules, limited)];
  for (const subject of subjects) found.push(await checkExamples(subject, limited));
  if (rulings.size <= limit) return found.flat();

  const [most, all] = [limit, rulings.size].map(formatNumber);
  const unchecked: Problem = {
    ...{
      check: "example-breaks-rule",
      severity: "warning",
      file: subjects[0]?.file ?? "",
      line: 1,
    },
    message: `Only the first ${most} of ${all} commands were checked against the rules.`,
    fix: "Move what is not a rule to another file.",
  };
  return [unchecked, ...found.flat()];
}
