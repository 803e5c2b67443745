import { formatCodePoint } from "@/lib/base";
import type { Concern } from "./concern";

/** Most text is plain, and is spared the building of the large classes below. */
const PLAIN = /^[ -~\t]*$/;

/** Control, formatting and unassigned characters, and spaces that are not the plain one. */
function hidden(): RegExp {
  return /(?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
}

/** What a person approves must be what they can read. */
export function checkCharacters(command: string): Concern[] {
  const at = PLAIN.test(command) ? -1 : command.search(hidden());
  if (at === -1) return [];
  const shown = reveal(String.fromCodePoint(command.codePointAt(at) ?? 0));
  const message = `Holds the hidden character ${shown} at position ${at + 1}. Type the command again without it.`;
  return [{ code: "odd_character", message, verdict: "ask" }];
}

/** File names can hold anything, and must not be able to rewrite a message or a terminal. */
export function reveal(text: string): string {
  return PLAIN.test(text) ? text : text.replace(hidden(), codeOf).replaceAll("\n", codeOf);
}

export function codeOf(character: string): string {
  return `<${formatCodePoint(character)}>`;
}
