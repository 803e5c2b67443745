// The mark with which an author says that a passage is only a remark, and no rule.
import type { Passage } from "./types";

/** A comment, so that it does not show where the Markdown is rendered. */
export const REMARK_MARK = "<!-- belay: remark -->";

/** In any case and spacing, even if an editor made long dashes of its hyphens. Not in backticks. */
const MARKS = /(?<!`) ?<!(?:--|[–—])\s{0,9}belay\s{0,9}[:：]?\s{0,9}remark\s{0,9}(?:--|[–—])>/gi;

/**
 * The text without its marks, and how much of it they cover. A mark covers only what comes before
 * it, so a rule that is added after it still counts. It may stand alone on the line below.
 */
export function readRemarks(written: string, lineBelow = ""): Pick<Passage, "text" | "remarkEnd"> {
  const isMarkedBelow = lineBelow.includes("<!") && /^[\s>]*$/.test(lineBelow.replace(MARKS, ""));
  const parts = written.includes("<!") ? written.split(MARKS) : [written];
  const text = parts.join("");
  if (isMarkedBelow) return { text, remarkEnd: text.length };
  return parts.length > 1 ? { text, remarkEnd: parts.slice(0, -1).join("").length } : { text };
}
