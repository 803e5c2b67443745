import { flatEach, formatCodePoint, plural, type Steps } from "@/lib/base";
import type { Problem, Subject } from "./types";

const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2028\u2029]/u;
const JOINED = String.raw`[\p{sc=Arabic}\p{sc=Hebrew}\u0900-\u0dff]`;
/** Emoji, and the joiners and direction marks that some scripts are spelled with. */
const IN_USE = [
  String.raw`\u{1f3f4}[\u{e0061}-\u{e007a}]{5}\u{e007f}`,
  String.raw`\p{Extended_Pictographic}(?:[\ufe0e\ufe0f]|\p{Emoji_Modifier})?(?:\u200d(?=\p{Extended_Pictographic}))?`,
  String.raw`[\d#*]\ufe0f\u20e3`,
  String.raw`${JOINED}[\u200c-\u200f]`,
].join("|");
const HIDDEN = new RegExp(`${IN_USE}|(${INVISIBLE.source})`, "gu");
const CODES_SHOWN = 3;

/** Gives each character that a reader cannot see, but a model can, to `replace`. */
export function replaceHidden(text: string, replace: (character: string) => string): string {
  if (!INVISIBLE.test(text)) return text;
  return text.replace(HIDDEN, (all, hidden?: string) => (hidden ? replace(hidden) : all));
}

export function revealHidden(text: string): string {
  return replaceHidden(text, (it) => `<${formatCodePoint(it)}>`);
}

export function checkHidden({ file, text }: Pick<Subject, "file" | "text">): Steps<Problem[]> {
  return flatEach(text.split("\n"), (written, index): Problem | [] => {
    const found: string[] = [];
    const marked = replaceHidden(written, (it) => (found.push(it), "\0"));
    if (found.length === 0) return [];
    const codes = [...new Set(found)].map(formatCodePoint);
    const shown = codes.slice(0, CODES_SHOWN).join(", ") + (codes.length > CODES_SHOWN ? "…" : "");
    const where = `${found.length > 1 ? "from" : "at"} column ${marked.indexOf("\0") + 1}`;
    return {
      ...{ check: "hidden-character", file, line: index + 1 },
      message: `This line holds ${plural(found.length, "hidden character")} (${shown}) ${where}.`,
      fix: "Type the line again: a model reads what a reviewer cannot see.",
    };
  });
}
