import type { Steps } from "@/lib/base";
import { isRestriction } from "./kinds";
import type { Block } from "./markdown";
import type { Passage, Priority } from "./types";

type Marker = NonNullable<Passage["marker"]>;

/** Weightiest first. */
const MARKERS: [Marker, Priority, RegExp][] = [
  ["forbidden", "critical", /[[【](forbidden|禁止)[\]】](?!\()/i],
  ["danger", "critical", /!(danger|caution)\b/i],
  ["critical", "critical", /!critical\b|[[【]必读[\]】]/i],
  ["must", "critical", /[[【](must|必须)[\]】](?!\()/i],
  ["important", "important", /!(important|warning)\b/i],
  ["normal", "normal", /[[【]常规[\]】]/],
  ["extended", "extended", /[[【]扩展[\]】]/],
];
export const BINDING =
  /\b(must|never|always|shall|do not|don't|may not|(should|can) ?not|shouldn't|forbidden|prohibited|not allowed|at (least|most)|ask (first|before))\b|禁止|严禁|必须|务必|不得|不要|不能|不可|不准|切勿|请勿|绝不|至少|最多/i;
const EXAMPLE = /^\W*(for )?examples?\b|^\P{L}*(示例|例子|例如)|\bexamples?\W*$|示例\P{L}*$/iu;
const STEPS = /\b(steps|procedures?|workflows?|runbooks?|how to)\b|步骤|流程/i;

/** Tells constraints, procedures and examples apart, and reads their markers. */
export function* toPassages(blocks: Block[]): Steps<Passage[]> {
  const passages = new Map<Block, Passage>();
  for (const block of blocks) {
    const { file, line, endLine, form, text, language, remarkEnd } = block;
    const parent = block.parent && passages.get(block.parent);
    const words = form === "code" ? "" : plain(text).replace(/`[^`]*`/g, "``");
    const [marker, priority = inherited(parent)] =
      MARKERS.find(([, , spelling]) => spelling.test(words)) ?? [];
    // Not begun with a spread, for which Node 20 gives each object a hidden class of its own.
    const passage: Passage = {
      file,
      line,
      endLine,
      form,
      text,
      language,
      remarkEnd,
      parent,
      marker,
      priority,
      kind: "note",
      constraints: [],
      sentences: [],
    };
    passage.kind = kindOf(passage, words);
    passages.set(block, passage);
    yield;
  }
  return [...passages.values()];
}

/** Each heading with the passages up to the next one. */
export function chaptersOf(passages: Passage[]): Passage[][] {
  const chapters: Passage[][] = [];
  for (const [index, passage] of passages.entries()) {
    if (passage.form === "heading" || passage.file !== passages[index - 1]?.file) chapters.push([]);
    chapters.at(-1)?.push(passage);
  }
  return chapters;
}

export function halfWidth(text: string): string {
  return text.replace(/[\uff01-\uff5e]/g, (wide) =>
    String.fromCharCode(wide.charCodeAt(0) - 0xfee0),
  );
}

/** On one line, with full-width letters and punctuation as plain ones. */
export function plain(text: string): string {
  return halfWidth(text)
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/(?<=[\u3001-\u9fff])[ \t]*\n\s*(?=[\u3001-\u9fff])/g, "")
    .replace(/\s+/g, " ");
}

/** Whether the guard holds commands back by it, or its author marked it so. No prompt goes without it. */
export function isCritical({ priority, kind, constraints }: Passage): boolean {
  if (constraints.some(isRestriction)) return true;
  return priority === "critical" && kind === "constraint";
}

/** A finished sentence keeps its marker to itself. */
function inherited(parent: Passage | undefined): Priority {
  const isFinished = parent?.form === "paragraph" && /[.。][*_\s]*$/.test(parent.text.slice(-9));
  return (isFinished ? parent.parent : parent)?.priority ?? "normal";
}

function kindOf(passage: Passage, words: string): Passage["kind"] {
  const { form, language, parent, priority } = passage;
  if (language === "belay") return "constraint";
  // What "Never run:" introduces is part of that rule.
  const isBound = parent?.kind === "constraint" && isLeadIn(parent);
  if (form === "code") return isBound ? "constraint" : "example";
  if (EXAMPLE.test(words)) return "example";
  if (BINDING.test(words) || priority === "critical") return "constraint";
  if (parent?.kind === "example" && isLeadIn(parent)) return "example";
  if (isBound && form !== "heading") return "constraint";
  const isStep = form === "step" || (form === "item" && parent?.kind === "procedure");
  return isStep || (form === "heading" && STEPS.test(words)) ? "procedure" : "note";
}

/** Whether what comes below it completes it, and does not merely follow it. */
export function isLeadIn({ form, text }: Passage): boolean {
  return form === "heading" || form === "header" || /[:：][*_\s]*$/.test(text);
}
