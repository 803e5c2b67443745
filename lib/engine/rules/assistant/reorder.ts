import { groupBy, plural } from "@/lib/base";
import { buriedRules } from "../lint/layout";
import type { Subject } from "../lint/types";
import { isChinese, leadInsOf, wordsOf } from "../lint/wording";
import { chaptersOf, isCritical } from "../passages";
import type { Passage } from "../types";
import type { Draft, Edit } from "./types";

/** Lines that can move together. */
interface Unit {
  line: number;
  endLine: number;
  /** The heading that it is taken from, which goes with it as a label. Missing for a whole section. */
  from?: Passage;
  isSection: boolean;
}

const TITLES = { english: "Critical rules", chinese: "关键规则" };
/** Such a rule leans on the text before it. */
const REFERS_BACK =
  /^(?:this|that|these|those|it|they|otherwise|then|also)\b|\b(?:above|below)\b|^[这其该]|上述|以上/i;

/** Moves as many buried critical rules to the top as start within its zone, marked ones first. */
export function draftReorder(subject: Subject, lines: string[]): Draft[] {
  const { passages, thresholds, tokensOn } = subject;
  const title = isChinese(passages[0]?.text ?? "") ? TITLES.chinese : TITLES.english;
  const top = topOf(subject, title, lines);
  const buried = buriedRules(subject).sort(
    (a, b) => +(b.priority === "critical") - +(a.priority === "critical"),
  );

  const units: Unit[] = [];
  let room = thresholds.headTokens - tokensOn(1, top.line - 1);
  for (const rule of buried.slice(0, 50)) {
    const unit = room > 0 ? unitOf(rule, passages, lines) : undefined;
    if (!unit || unit.line <= top.line || (unit.isSection && !top.isBoundary)) continue;
    if (units.some((it) => it.line <= unit.endLine && unit.line <= it.endLine)) continue;
    units.push(unit);
    room -= tokensOn(unit.line, unit.endLine);
  }
  if (units.length === 0) return [];

  units.sort((a, b) => a.line - b.line);
  const textOf = ({ line, endLine }: Unit): string[] => [...lines.slice(line - 1, endLine), ""];
  const loose = [
    ...groupBy(
      units.filter((it) => !it.isSection),
      (it) => it.from,
    ),
  ].flatMap(([from, group]) => [
    ...(from ? [`**${from.text.replaceAll("*", "")}**`, ""] : []),
    ...group.flatMap(textOf),
  ]);
  const heading = top.level && loose.length > 0 ? [`${top.level} ${title}`, ""] : [];
  const gap = lines[top.line - 2]?.trim() ? [""] : [];
  const moved = [
    ...gap,
    ...heading,
    ...loose,
    ...units.filter((it) => it.isSection).flatMap(textOf),
  ];
  return [
    {
      ...{ id: "move-critical", kind: "reorder" },
      title: `Move ${plural(units.length, "critical rule")} to the top`,
      why: "A rule in the middle of a long file is the easiest for a model to miss.",
      edits: [
        { line: top.line, endLine: top.line - 1, lines: moved },
        ...units.map((it) => removal(it, lines)),
      ],
    },
  ];
}

/** Before the first section, or if that is too far down, straight after the title. */
function topOf(
  { passages, thresholds, tokensOn }: Subject,
  title: string,
  lines: string[],
): { line: number; isBoundary: boolean; level?: string } {
  const start = passages[0]?.form === "heading" ? 1 : 0;
  const [first, second] = passages.slice(start).filter(({ form }) => form === "heading");
  if (first?.text === title && second) return { line: second.line, isBoundary: true };
  if (first && tokensOn(1, first.line - 1) < thresholds.headTokens * 0.75) {
    return {
      line: first.line,
      isBoundary: true,
      level: /^#+/.exec(lines[first.line - 1] ?? "")?.[0] ?? "##",
    };
  }
  return { line: passages[start]?.line ?? 1, isBoundary: false };
}

function unitOf(rule: Passage, passages: Passage[], lines: string[]): Unit | undefined {
  const leads = [rule, ...leadInsOf(rule)];
  const heading = leads.find(({ form }) => form === "heading");
  const own = heading ? withAllBelow(heading, passages) : [];
  const isAllRule = own
    .slice(1)
    .every((it) => isCritical(it) || leadInsOf(it).some(isCritical) || it === rule.parent);
  if (heading && (heading.kind === "constraint" || isAllRule)) {
    return { line: heading.line, endLine: own.at(-1)?.endLine ?? heading.endLine, isSection: true };
  }

  const together = withItsBlocks(rule, passages);
  const [first = rule, last = rule] = [together[0], together.at(-1)];
  const root = rootOf(first);
  const isIndented = /^[\s>]/.test(lines[root.line - 1] ?? "");
  // The order of steps matters, and a row needs its table.
  if (isIndented || /step|row/.test(root.form) || REFERS_BACK.test(wordsOf(root))) return undefined;
  const endLine = withAllBelow(rootOf(last), passages).at(-1)?.endLine ?? last.endLine;
  return {
    line: root.line,
    endLine,
    from: heading?.line === passages[0]?.line ? undefined : heading,
    isSection: false,
  };
}

/** The outermost lead-in under its heading. */
function rootOf(passage: Passage): Passage {
  return leadInsOf(passage).findLast(({ form }) => form !== "heading") ?? passage;
}

/**
 * A `belay` block states the rules between it and the block before, or else the passage in front of
 * it. One that opens its section states those after it. Gives all that must stay with `rule`.
 */
function withItsBlocks(rule: Passage, passages: Passage[]): Passage[] {
  const chapter = chaptersOf(passages).find((it) => it.includes(rule)) ?? [];
  const body = chapter.filter(({ form }) => form !== "heading");
  const isBlock = (it?: Passage): boolean => it?.language === "belay";
  if (isBlock(body[0])) return body.slice(0, body.findLastIndex(isCritical) + 1);

  let start = 0;
  for (const [at, passage] of body.entries()) {
    if (!isBlock(passage) || isBlock(body[at + 1])) continue;
    const stretch = body.slice(start, at + 1);
    start = at + 1;
    if (!stretch.includes(rule)) continue;
    const firstRule = stretch.findIndex(isCritical);
    return stretch.slice(Math.min(firstRule, stretch.findIndex(isBlock) - 1));
  }
  return [rule];
}

function withAllBelow(root: Passage, passages: Passage[]): Passage[] {
  const family = new Set([root]);
  for (const passage of passages.slice(passages.indexOf(root) + 1)) {
    if (!passage.parent || !family.has(passage.parent)) break;
    family.add(passage);
  }
  return [...family];
}

/** Takes the blank line after it too, where one is left before it. */
function removal({ line, endLine }: Unit, lines: string[]): Edit {
  const isSpaced = lines[line - 2] === "" && lines[endLine] === "" && endLine + 1 < lines.length;
  return { line, endLine: endLine + (isSpaced ? 1 : 0), lines: [] };
}
