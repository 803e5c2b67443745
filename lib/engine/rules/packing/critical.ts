// The rules that no prompt goes without.
import { isRestriction } from "../kinds";
import { isCritical, isLeadIn } from "../passages";
import { compileProse } from "../prose/compile";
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
    parent !== undefined && parent.form !== "heading" && isLeadIn(parent) && isCritical(parent);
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
  // Masking gives an item its bullet back.
  return `${"  ".repeat(depth)}- ${unwrap(text).replace(/^ *[-*+] /, "")}`;
}

/** The items of a `belay` block, as written, that state a constraint which is wanted. */
export function statementsOf(block: Passage, isWanted: (it: Constraint) => boolean): string {
  const wanted = new Set(block.constraints.filter(isWanted).map(({ line }) => line));
  const indent = /^ *(?=- )/m.exec(block.text)?.[0] ?? "";
  let line = block.line + 1;
  return block.text
    .trimEnd()
    .split(new RegExp(`\n(?=${indent}- )`))
    .filter((item) => item.split("\n").filter(() => wanted.has(line++)).length > 0)
    .join("\n");
}

/** The restrictions of a block, but for those that a sentence of its section states too. */
function unstated(block: Passage, { passages }: Section): string {
  // Compiled again, as a sentence is given the statement that it repeats even if that says more.
  const worded = passages
    .filter(({ language, constraints }) => language !== "belay" && constraints.length > 0)
    .flatMap((it) => compileProse(it));
  return statementsOf(
    block,
    (it) => isRestriction(it) && !worded.some((other) => states(other, it)),
  );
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
