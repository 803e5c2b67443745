// How the parts of a rule file are written in a prompt.
import type { Passage, Section } from "../types";

export const GAP = "\n\n";

/** The section's tag and heading, after any heading above it that is itself a rule. */
export function labelOf({ tag, title, passages }: Section): string {
  const titles = [title];
  const headings = ancestry(passages[0]).filter(({ form }) => form === "heading");
  for (const { kind, text } of headings.slice(1)) if (kind === "constraint") titles.unshift(text);
  const bare = titles.map((it) => unwrap(it).replace(/^#+ |^\d+[.)] /, ""));
  return `[${tag}] ${bare.join(" > ")}`;
}

/** The passage, what introduces it, and so on outwards. */
export function ancestry(passage: Passage | undefined): Passage[] {
  return passage ? [passage, ...ancestry(passage.parent)] : [];
}

/** Joins wrapped lines and drops the padding of tables, but keeps how far a list is indented. */
export function unwrap(text: string): string {
  return text
    .split("\n")
    .map((line, at) => (at === 0 ? line.trimEnd() : line.trim()))
    .join("\n")
    .replace(/(?<=[\u3001-\u9fff\uff01-\uff5e])\n(?=[\u3001-\u9fff])/g, "")
    .replaceAll("\n", " ")
    .replace(/(?<=\S) {2,}(?=\|)/g, " ");
}
