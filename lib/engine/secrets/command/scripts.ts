// Finds the script that a command hands to another shell.
import type { Span } from "../spans";
import { CONTAINER_TOOLS, programName } from "./programs";
import { runsText, touchesFiles, unwrap } from "./slots";
import { type Argument, isLiteral } from "./words";

/** The origin of a space that ssh puts between its arguments, which is nowhere in the source. */
export const JOINT: Span = { start: -1, end: -1 };

/** Each matches the options before the script, up to and including `-c`. */
const SHELL_OPTIONS = /^(?:-[eulx]*o pipefail |-[eulx]+ )*-[eulx]*c[eulx]*$/;
const SU_OPTIONS = /^(?:(?:-l?|\w[\w-]*) ){0,2}-c$/;
const MAX_OPTIONS = 6;
const SSH_SWITCH = /^-[46ACTXYakntqvx]+$/;
const SSH_SETTING = /^-[46ACTXYakntqvx]*[FJilop](.*)$/s;

/** Null unless it is certain which words a shell will read as its script. */
export function innerScript(words: Argument[]): Argument | null {
  const { rest } = unwrap(words);
  // A part that the outer shell fills in could change how the rest is read.
  if (!rest.every((word) => isLiteral(word.text))) return null;
  const start = CONTAINER_TOOLS.has(programName(rest[0]?.text ?? ""))
    ? rest.findIndex((word, index) => runsText(rest, index) || touchesFiles(word))
    : 0;
  const [first, ...operands] = start < 0 ? [] : rest.slice(start);
  const program = programName(first?.text ?? "");
  if (program === "ssh") return remoteScript(operands);
  if (program === "su") return wordAfter(SU_OPTIONS, operands);
  return /^(?:ba|da|a|k|z)?sh$/.test(program) ? wordAfter(SHELL_OPTIONS, operands) : null;
}

function wordAfter(options: RegExp, operands: Argument[]): Argument | null {
  const texts = operands.slice(0, MAX_OPTIONS).map((word) => word.text);
  const index = texts.findIndex((_, count) => options.test(texts.slice(0, count).join(" ")));
  return operands[index] ?? null;
}

function remoteScript(operands: Argument[]): Argument | null {
  let host = 0;
  for (let word = operands[0]; word?.text.startsWith("-"); word = operands[host]) {
    const joinedValue = SSH_SETTING.exec(word.text)?.[1];
    if (joinedValue === undefined && !SSH_SWITCH.test(word.text)) return null;
    host += joinedValue === "" ? 2 : 1;
  }
  const words = operands.slice(host + 1);
  if (words.length === 0 || words[0]?.text.startsWith("-")) return null;
  return {
    text: words.map((word) => word.text).join(" "),
    origins: words.flatMap((word) => [JOINT, ...word.origins]).slice(1),
  };
}
