import { MASK, mergeSpans, replaceSpans } from "../spans";
import { commentSlots } from "./comments";
import { showsSecret } from "./exposure";
import { DECLARERS, REDEFINERS } from "./programs";
import { innerScript, JOINT } from "./scripts";
import { credentialSlots, runsText, type Slot, touchesFiles } from "./slots";
import { type Argument, isLiteral, simpleCommands, VARIABLE } from "./words";

/** Linux refuses to run a longer one. */
const MAX_COMMAND_LENGTH = 128 * 1024;
/** How many shells within shells are followed. */
const MAX_DEPTH = 3;
/** Ways to reach a variable or an earlier argument without naming it. */
const INDIRECTION = /\$\{!|\$\{?_\b|BASH_|\/environ\b/;

interface MaskedCommand {
  masked: string;
  secrets: string[];
  /** `masked` still holds what looks like a real secret, so it must not be stored or shown. */
  exposed: boolean;
}

/**
 * Masks the credentials in a command, and returns them so that its output can be masked too.
 * A person approves what they see, so a value that might run, or decide what is changed, is shown.
 */
export function maskCommand(command: string): MaskedCommand {
  const slots = hideableSlots(command, 0);
  const spans = mergeSpans(slots.flatMap((slot) => slot.origins));
  const masked = replaceSpans(command, spans);
  return {
    masked,
    secrets: [...new Set(slots.map((slot) => slot.text))],
    exposed: showsSecret(masked),
  };
}

function hideableSlots(source: string, depth: number): Slot[] {
  if (source.length > MAX_COMMAND_LENGTH || INDIRECTION.test(source)) return [];
  const commands = simpleCommands(source);
  if (!commands || commands.some(([name]) => REDEFINERS.has(name?.text ?? ""))) return [];

  const slots = [...commands.flatMap(credentialSlots), ...commentSlots(source)];
  const evaluates = commands.some(
    (words) => dumpsVariables(words) || words.some((_, index) => runsText(words, index)),
  );
  const mayActOnOutput =
    evaluates || commands.flat().some((word) => touchesFiles(word) || !isLiteral(word.text));
  const mentioned = mentionedNames(source, slots);

  const hideable = slots.filter(({ text, certain, variable, printed }) => {
    if (text === "" || text === MASK || !isLiteral(text) || text.includes("\n")) return false;
    if (printed && mayActOnOutput) return false;
    if (variable !== undefined && (mentioned.has(variable) || (evaluates && !certain)))
      return false;
    return certain || isInert(text);
  });
  const inner = depth < MAX_DEPTH ? commands.flatMap((words) => innerSlots(words, depth + 1)) : [];
  return [...hideable, ...inner];
}

/** What can be hidden in a script given to another shell, placed in the outer command. */
function innerSlots(words: Argument[], depth: number): Slot[] {
  const script = innerScript(words);
  if (!script) return [];
  return hideableSlots(script.text, depth)
    .map((slot) => ({
      ...slot,
      origins: slot.origins.flatMap(({ start, end }) => script.origins.slice(start, end)),
    }))
    .filter((slot) => !slot.printed && !slot.origins.includes(JOINT));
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
