// The rules that no prompt goes without.
import { isCritical, isLeadIn } from "../passages";
import type { Constraint, Passage, RuleSet, Section } from "../types";
import { ancestry, GAP, labelOf, unwrap } from "./wording";

const MARK = "---CRITICAL---";

/** A passage that is quoted away from its section. */
export interface Quote {
  section: Section;
  passage: Passage;
  /** Empty for a heading that the label shows, and for a block that sentences beside it state. */
  text: string;
}

/** In file order. What a critical lead-in introduces is part of its rule. */
export function criticalQuotes({ sections }: RuleSet): Quote[] {
  const completes = ({ parent }: Passage): boolean =>
    parent?.form !== undefined &&
    !/^head/.test(parent.form) &&
    isLeadIn(parent) &&
    isCritical(parent);
  return sections.flatMap((section) =>
    section.passages
      .filter((passage) => isCritical(passage) || completes(passage))
      .map((passage) => quote(section, passage)),
  );
}

export function quote(section: Section, passage: Passage): Quote {
  if (passage.language === "belay") return { section, passage, text: unstated(passage, section) };
  const isTitle = passage.form === "heading" && passage === section.passages[0];
  return { section, passage, text: isTitle ? "" : textOf(passage) };
}

/** Each run of quotes from one section, under its label and with the lead-ins that they need. */
export function writeQuotes(quotes: Quote[]): { section: Section; text: string }[] {
  const groups: { section: Section; text: string }[] = [];
  const written = new Set<Passage>();
  for (const { section, passage, text } of quotes) {
    let group = groups.at(-1);
    if (group?.section !== section) {
      group = { section, text: `${labelOf(section)}\n` };
      groups.push(group);
      written.clear();
    }
    const leadIns = leadInsOf(passage).filter((it) => !written.has(it));
    if (text && !written.has(passage))
      group.text += `${[...leadIns.map(textOf), text].join("\n")}\n`;
    if (text) for (const it of [...leadIns, passage]) written.add(it);
  }
  return groups;
}

export function betweenMarks(quotes: Quote[]): { section?: Section; text: string }[] {
  if (quotes.length === 0) return [];
  return [{ text: `${MARK}\n` }, ...writeQuotes(quotes), { text: MARK + GAP }];
}

/** Outermost first. A list or a command can lean on its sentence even where that has no colon. */
function leadInsOf(passage: Passage): Passage[] {
  if (passage.language === "belay") return [];
  const above = ancestry(passage.parent).filter(({ form }) => form !== "heading");
  return above.reverse();
}

function textOf({ form, text, parent }: Passage): string {
  if (form === "code") return `\`\`\`\n${text.trimEnd()}\n\`\`\``;
  if (form !== "item" && form !== "step") return unwrap(text);
  const depth = ancestry(parent).filter((it) => it.form === "item" || it.form === "step").length;
  return `${"  ".repeat(depth)}- ${unwrap(text)}`;
}

/** The statements of a `belay` block that restrict, unless a sentence of its section says the same. */
function unstated(block: Passage, { passages }: Section): string {
  const worded = passages.flatMap((it) => (it.language === "belay" ? [] : it.constraints));
  const needed = block.constraints.filter(
    (it) => !/^(allow_|tool$)/.test(it.kind) && !worded.some((other) => states(other, it)),
  );
  const lines = new Set(needed.map(({ line }) => line - block.line - 1));
  const statements: { text: string; isNeeded: boolean }[] = [];
  const indent = /^ *(?=- )/m.exec(block.text)?.[0] ?? "";
  for (const [at, line] of block.text.trimEnd().split("\n").entries()) {
    const open = line.startsWith(`${indent}- `) ? undefined : statements.at(-1);
    if (!open) statements.push({ text: line, isNeeded: lines.has(at) });
    else
      Object.assign(open, {
        text: `${open.text}\n${line}`,
        isNeeded: open.isNeeded || lines.has(at),
      });
  }
  return statements.flatMap(({ text, isNeeded }) => (isNeeded ? text : [])).join("\n");
}

/** A sentence names the folder where a statement has a pattern for the files in it. */
function states(sentence: Constraint, statement: Constraint): boolean {
  const gist = (it: Constraint, asFolder: boolean): string => {
    const path = "path" in it ? it.path : "";
    const fields = { ...it, line: 0, path: asFolder ? path.replace(/\/\*[^/]*$/, "") : path };
    return JSON.stringify(Object.entries(fields).sort());
  };
  return [false, true].some((asFolder) => gist(sentence, false) === gist(statement, asFolder));
}
