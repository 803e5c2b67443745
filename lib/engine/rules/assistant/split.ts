import { formatNumber } from "@/lib/base";
import { quote } from "../lint/subject";
import type { Subject } from "../lint/types";
import { isChinese, isRule, MARKER, sentencesOf } from "../lint/wording";
import { MAX_SECTION_TOKENS } from "../sections";
import type { Passage } from "../types";
import type { Draft, Edit } from "./types";

/** "Never do that" means nothing without the sentence before it. */
const LEANS =
  /\b(?:it|them|that|this|these|those|there|otherwise|instead|except\w*)\b|[它其该此]|否则|除外|例外/i;

/** Makes a list of a paragraph or item that holds several rules. What explains a rule stays with it. */
export function draftRuleSplits({ passages }: Subject, lines: string[]): Draft[] {
  const leadIns = new Set(passages.map(({ parent }) => parent));
  return passages.flatMap((passage): Draft | [] => {
    const { form, text, line, endLine } = passage;
    const bullet = /^ *[-*+] +/.exec(lines[line - 1] ?? "")?.[0];
    const isPlain = form === "paragraph" && /^[^\s><]/.test(lines[line - 1] ?? "");
    if (leadIns.has(passage) || !(isPlain || (form === "item" && bullet))) return [];

    const rules = sentencesOf(passage).filter(isRule);
    const starts = rules
      .filter((it, at) => at === 0 || !LEANS.test(it.words))
      .map((it) => it.start);
    if (starts.length < 2) return [];
    const opening = text.slice(0, starts[0]).trim();
    const parts = starts.map((start, at) => text.slice(start, starts[at + 1]).trim());
    // An item's opening may be the condition of all its rules, and emphasis may span sentences.
    if ((opening && !isPlain) || parts.some((it) => it.split("**").length % 2 === 0)) return [];

    const [marker] = text.match(MARKER) ?? [];
    const items = parts.map((part) => {
      const mark = marker && passage.marker && !part.match(MARKER) ? `${marker} ` : "";
      const indent = " ".repeat(bullet?.length ?? 2);
      return (
        (bullet ?? "- ") +
        mark +
        part
          .split("\n")
          .map((it) => it.trimStart())
          .join(`\n${indent}`)
      );
    });
    return {
      ...{ id: `split-rules:${line}`, kind: "split" },
      title: `Split line ${line} into ${parts.length} rules`,
      why: "A rule on a line of its own can be marked, cited and kept by itself.",
      edits: [
        {
          line,
          endLine,
          lines: [...(opening ? [opening, ""] : []), ...items].join("\n").split("\n"),
        },
      ],
    };
  });
}

/** Puts subheadings into a section that is too long to be loaded as one. */
export function draftSectionSplits({ passages, tokensOn }: Subject, lines: string[]): Draft[] {
  const starts = passages.flatMap(({ form }, index) => (form === "heading" ? index : []));
  return starts.flatMap((start, at): Draft | [] => {
    const [heading, ...body] = passages.slice(start, starts[at + 1]);
    const level = heading && /^#{1,5}(?= )/.exec(lines[heading.line - 1] ?? "")?.[0];
    const size = heading ? tokensOn(heading.line, body.at(-1)?.endLine ?? heading.endLine) : 0;
    if (!level || size <= MAX_SECTION_TOKENS) return [];

    const share = size / Math.ceil(size / MAX_SECTION_TOKENS);
    const edits: Edit[] = [];
    let from = heading.line;
    for (const { line } of body.filter((it) => canStartPart(it, heading, lines))) {
      if (
        tokensOn(from, line - 1) < share * 0.8 ||
        tokensOn(line, body.at(-1)?.endLine ?? line) < share / 4
      )
        continue;
      const part = edits.length + 2;
      const title = isChinese(heading.text)
        ? `${heading.text}（${part}）`
        : `${heading.text} (${part})`;
      const gap = lines[line - 2]?.trim() ? [""] : [];
      edits.push({ line, endLine: line - 1, lines: [...gap, `${level}# ${title}`, ""] });
      from = line;
    }
    if (edits.length === 0) return [];
    return {
      ...{ id: `split-section:${heading.line}`, kind: "split", edits },
      title: `Split ${quote(heading.text)} into ${edits.length + 1} parts`,
      why: `It has ${formatNumber(size)} tokens. Give each part a heading that says what it is for, so that a task loads only the part it needs.`,
    };
  });
}

function canStartPart({ form, parent, line }: Passage, heading: Passage, lines: string[]): boolean {
  const standsAlone = parent === heading && (form === "paragraph" || form === "item");
  return standsAlone && /^[^\s>]/.test(lines[line - 1] ?? "");
}
