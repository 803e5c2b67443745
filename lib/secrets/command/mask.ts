import { MASK, mergeSpans, replaceSpans } from "../spans";
import { DECLARERS, REDEFINERS } from "./programs";
import { credentialSlots, runsText, type Slot, touchesFiles } from "./slots";
import { type Argument, COMPUTED, simpleCommands, VARIABLE } from "./words";

/** Linux refuses to run a longer one. */
const MAX_COMMAND_LENGTH = 128 * 1024;
/** Ways to reach a variable or an earlier argument without naming it. */
const INDIRECTION = /\$\{!|\$\{?_\b|BASH_|\/environ\b/;

/**
 * Masks the credentials in a command, and returns them so that its output can be masked too.
 * A person approves what they see, so a value that might run, or decide what is changed, is shown.
 */
export function maskCommand(command: string): { masked: string; secrets: string[] } {
  const slots = hideableSlots(command);
  const spans = mergeSpans(slots.flatMap((slot) => slot.origins));
  return {
    masked: replaceSpans(command, spans),
    secrets: [...new Set(slots.map((slot) => slot.text))],
  };
}

function hideableSlots(source: string): Slot[] {
  if (source.length > MAX_COMMAND_LENGTH || INDIRECTION.test(source)) return [];
  const commands = simpleCommands(source);
  if (!commands || commands.some(([name]) => REDEFINERS.has(name?.text ?? ""))) return [];

  const slots = commands.flatMap(credentialSlots);
  const evaluates = commands.some(
    (words) => dumpsVariables(words) || words.some((_, index) => runsText(words, index)),
  );
  const mayActOnOutput =
    evaluates || commands.flat().some((word) => touchesFiles(word) || !isLiteral(word.text));
  const mentioned = mentionedNames(source, slots);

  return slots.filter(({ text, certain, variable, printed }) => {
    if (text === "" || text === MASK || !isLiteral(text) || text.includes("\n")) return false;
    if (printed && mayActOnOutput) return false;
    if (variable !== undefined && (mentioned.has(variable) || (evaluates && !certain)))
      return false;
    return certain || isInert(text);
  });
}

function isLiteral(text: string): boolean {
  return !text.includes(VARIABLE) && !text.includes(COMPUTED);
}

/** Whether a value could be neither code nor a path, even to a program that reads it as one. */
function isInert(value: string): boolean {
  if (/[\s;|&<>()`*?{}'"\\]|^[-$~./]/.test(value)) return false;
  const looksRandom =
    value.length >= 20 && [/[a-z]/, /[A-Z]/, /\d/].every((set) => set.test(value));
  return !value.includes("/") || (looksRandom && !value.includes("."));
}

/** A bare `env`, `set` or `declare -p` prints every value, and `declare -n` makes an alias of one. */
function dumpsVariables(words: Argument[]): boolean {
  const [name = "", ...rest] = words.map((word) => word.text);
  if (words.at(-1)?.text === "env" || (name === "set" && rest.length === 0)) return true;
  return DECLARERS.has(name) && (rest.length === 0 || rest.some((word) => word.startsWith("-")));
}

/** Every name in the command, except where it is assigned or fills a credential's place. */
function mentionedNames(source: string, slots: Slot[]): Set<string> {
  const asCredential = slots
    .filter((slot) => slot.text === VARIABLE && slot.variable === undefined && !slot.printed)
    .flatMap((slot) => slot.origins);
  const rest = replaceSpans(source, mergeSpans(asCredential), () => " ");
  const names = [...rest.matchAll(/(\$\{?)?(\w+)(=?)/g)];
  return new Set(names.flatMap(([, sigil, name = "", equals]) => (sigil || !equals ? name : [])));
}
