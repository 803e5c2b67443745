import { codeOf } from "./characters";
import type { Concern } from "./concern";

/** Cyrillic and Greek letters that pass for Latin ones, and wide or mathematical Latin letters. */
const TWINS =
  "\u0430\u0441\u0435\u043e\u0440\u0445\u0443\u0455\u0456\u0458\u04bb\u04cf\u0501\u051b\u051d" +
  "\u0410\u0412\u0421\u0415\u041d\u041a\u041c\u041e\u0420\u0422\u0425\u0405\u0406\u0408" +
  "\u03bf\u03bd\u03c1\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7" +
  "\uff21-\uff3a\uff41-\uff5a\u{1d400}-\u{1d6a3}";
const DASHES = "\u2010-\u2015\u2212\ufe63\uff0d";
const QUOTED = /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"/g;

/** Each pattern ends at the character. `isSyntax` ones are only text when they are in quotes. */
const DISGUISES = [
  {
    // In a word that is otherwise Latin, or in an option. A word in another script is left alone.
    pattern: `(?<!\\p{L})(?=[a-zA-Z${TWINS}]+(?!\\p{L}))(?:(?=\\p{L}*[a-zA-Z])|(?<=\\s--?))[a-zA-Z]*([${TWINS}])`,
    looksLike: "a Latin letter",
    isSyntax: false,
  },
  { pattern: `(?<=\\s)(?:-[\\w-]*|(?=.\\S))([${DASHES}])`, looksLike: "a hyphen", isSyntax: true },
  { pattern: "(?<=^|[\\s=])([\u2018-\u201f])", looksLike: "a quote", isSyntax: true },
  { pattern: "([\u2044\u2215\u29f8])", looksLike: "a slash", isSyntax: true },
];

/** Text from a web page or a word processor can read as one command and run as another. */
export function checkLookAlikes(command: string): Concern[] {
  if (/^[ -~\s]*$/.test(command)) return [];
  const unquoted = command.replace(QUOTED, (text) => "_".repeat(text.length));
  return DISGUISES.flatMap(({ pattern, looksLike, isSyntax }): Concern | [] => {
    const match = new RegExp(pattern, "u").exec(isSyntax ? unquoted : command);
    if (!match?.[1]) return [];
    const position = match.index + match[0].length - match[1].length + 1;
    const what = `${match[1]} ${codeOf(match[1])} at position ${position}`;
    const message = `Holds ${what}, which only looks like ${looksLike}. Type the command again by hand.`;
    return { code: "odd_character", message, verdict: "ask" };
  });
}
