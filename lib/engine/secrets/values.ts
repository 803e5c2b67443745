// Where a value ends, once something has shown that a secret starts here.
import { isPlaceholder } from "./shapes";
import type { Span } from "./spans";

export interface Value extends Span {
  text: string;
  isQuoted: boolean;
}

const QUOTED =
  /"(?<double>[^"\\\n]*(?:\\.[^"\\\n]*){0,1024})|'(?<single>[^'\n]*)|\\"(?<escaped>[^"\\\n]*)/y;
/** An ampersand or a semicolon ends it only where a query string, a list of settings or a command goes on. */
const WORD =
  /[^\s"'`;&]+(?:(?:&(?![\w-]{1,40}=|&)|;(?![\w-]{1,40}=|[A-Z][\w ]{1,40}=))[^\s"'`;&]+){0,16}/y;
const SHELL_WORD = /[^\s"'`;&]+(?:&(?![\w-]{1,40}=|&)[^\s"'`;&]+){0,16}/y;

/** In a longer value, no further label is looked for, which keeps the search linear. */
const MAX_NESTING_LENGTH = 200;

/** The value after each match of a global pattern, unless it only says where the secret is. */
export function* valuesAfter(
  text: string,
  pattern: RegExp,
  isCommand: boolean,
  isWanted: (match: RegExpExecArray) => boolean = () => true,
): Generator<[Value, RegExpExecArray]> {
  let searchedTo = 0;
  for (const match of text.matchAll(pattern)) {
    if (match.index < searchedTo || !isWanted(match)) continue;
    const value = valueAt(text, match.index + match[0].length, isCommand);
    if (value.text.length > MAX_NESTING_LENGTH) searchedTo = value.end;
    if (value.text !== "" && !isPlaceholder(value.text)) yield [value, match];
  }
}

function valueAt(text: string, at: number, isCommand: boolean): Value {
  const quoted = matchAt(QUOTED, text, at);
  const { double, single, escaped } = quoted?.groups ?? {};
  const inside = double ?? single ?? escaped;
  const written = inside ?? matchAt(isCommand ? SHELL_WORD : WORD, text, at)?.[0] ?? "";
  const start = quoted ? at + quoted[0].length - written.length : at;
  const value = quoted ? written.trimEnd() : withoutPunctuation(written);
  return { start, end: start + value.length, text: value, isQuoted: inside !== undefined };
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

function withoutPunctuation(word: string): string {
  let length = word.length;
  while (length > 0 && ".,:)}".includes(word.charAt(length - 1))) length -= 1;
  return word.slice(0, length);
}
