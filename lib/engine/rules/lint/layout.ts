// Checks on a file's size, and on what stands where.
import { each, formatNumber, type Steps } from "@/lib/base";
import { isCritical } from "../passages";
import { slug } from "../sections";
import type { Passage } from "../types";
import { quote } from "./subject";
import type { Problem, Subject } from "./types";
import { leadInsOf } from "./wording";

/** A required section of these names may go by another, or show itself by what it holds. */
const KINDS: Record<string, { titled: RegExp; shownBy(it: Passage): boolean; fix: string }> = {
  safety: {
    titled:
      /safe|secur|constraint|guardrail|boundar|critical|forbid|prohibit|protect|restrict|danger|never|do-?not|don-t|rules|安全|约束|禁止|红线|边界|规则|限制|原则/,
    shownBy: isCritical,
    fix: 'Add a section such as "## Safety" near the top, with what must never happen.',
  },
  procedures: {
    titled:
      /procedure|workflow|runbook|steps|how-to|task|operation|command|process|流程|步骤|操作|任务|命令/,
    shownBy: (it) => it.form === "step" || (/code|item/.test(it.form) && it.kind !== "constraint"),
    fix: 'Add a section such as "## Procedures", with the steps of the usual tasks.',
  },
};

/** The critical rules that no part of either end of the file holds. Each is given by its lead-in. */
export function buriedRules({
  passages,
  sections,
  thresholds,
  tokens,
  tokensOn,
}: Subject): Passage[] {
  const isAtAnEnd = ({ line, endLine }: Passage): boolean =>
    tokensOn(1, line - 1) < thresholds.headTokens ||
    tokens - tokensOn(1, endLine) < thresholds.tailTokens;
  const critical = passages.filter(isCritical);
  const repeated = new Set(critical.filter(isAtAnEnd).map(({ text }) => text));
  const buried = new Set(critical.filter(({ text }) => !repeated.has(text)));
  return sections.flatMap((section) => {
    const own = section.passages.filter((it) => buried.has(it));
    // A block beside a rule in words is most often the same rule.
    const hasWords = section.passages.some((it) => isCritical(it) && it.language !== "belay");
    return own.filter(
      (it) =>
        !(hasWords && it.language === "belay") && !leadInsOf(it).some((lead) => buried.has(lead)),
    );
  });
}

export function checkPlaces(subject: Subject): Steps<Problem[]> {
  const { file, thresholds, tokens, tokensOn } = subject;
  const [head, tail] = [thresholds.headTokens, thresholds.tailTokens].map(formatNumber);
  return each(buriedRules(subject), ({ line, text, language }): Problem => {
    const what = language === "belay" ? "This belay block" : `The critical rule ${quote(text)}`;
    const place = `token ${formatNumber(tokensOn(1, line - 1))} of ${formatNumber(tokens)}`;
    return {
      check: "buried-critical",
      file,
      line,
      message: `${what} is in the middle of the file, at ${place}.`,
      fix: `Move it into the first ${head} or the last ${tail} tokens, or repeat it there.`,
    };
  });
}

export function checkLength({ file, passages, thresholds, tokens, tokensOn }: Subject): Problem[] {
  const most = thresholds.fileTokens;
  if (tokens <= most) return [];
  const line = passages.find(({ endLine }) => tokensOn(1, endLine) > most)?.line ?? 1;
  return [
    {
      check: "file-too-long",
      file,
      line,
      message: `The file has ${formatNumber(tokens)} tokens, and passes the limit of ${formatNumber(most)} here.`,
      fix: "Move what only one task needs to a file of its own in the rules folder, such as backup_v1.md.",
    },
  ];
}

export function checkExampleSize({
  file,
  passages,
  thresholds,
  tokens,
  tokensOn,
}: Subject): Problem[] {
  const examples = passages
    .filter(({ kind, form }) => kind === "example" && form !== "heading")
    .map(({ line, endLine }) => ({ line, size: tokensOn(line, endLine) }));
  const [largest] = examples.toSorted((a, b) => b.size - a.size);
  if (!largest) return [];
  const total = examples.reduce((sum, { size }) => sum + size, 0);
  const at = { check: "too-many-examples", file, line: largest.line } as const;
  const [share, most] = [total / tokens, thresholds.exampleShare].map((it) => Math.round(it * 100));

  const problems: Problem[] = [];
  if (Number(share) > Number(most)) {
    const message = `Examples take ${share}% of the file, and may take ${most}%. This is the largest.`;
    problems.push({ ...at, message, fix: "Keep one short example for each task." });
  }
  if (tokens > thresholds.exampleFileTokens) {
    const limit = formatNumber(thresholds.exampleFileTokens);
    const message = `Examples take ${formatNumber(total)} tokens of a file that is past ${limit}. This is the largest.`;
    problems.push({ ...at, message, fix: "Move each example to the file of its task." });
  }
  return problems;
}

/** `passages` are those of every file, as any of them may hold the section. */
export function checkSections({ file, thresholds }: Subject, passages: Passage[]): Problem[] {
  const titles = passages.filter(({ form }) => form === "heading").map(({ text }) => slug(text));
  return thresholds.requiredSections.flatMap((name): Problem | [] => {
    const wanted = slug(name);
    const kind = Object.hasOwn(KINDS, wanted) ? KINDS[wanted] : undefined;
    if (titles.some((it) => it.includes(wanted) || kind?.titled.test(it))) return [];
    if (kind && passages.some(kind.shownBy)) return [];
    return {
      check: "missing-section",
      file,
      line: 1,
      message: `There is no ${quote(name)} section.`,
      fix: kind?.fix ?? `Add a heading with ${quote(name)} in it.`,
    };
  });
}
