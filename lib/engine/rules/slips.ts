// Values that compile and yet would match nothing, such as `protect: db (live database)`.
import { formatCodePoint } from "@/lib/base";
import { type Field, permitsCommand } from "./fields";
import { replaceHidden, revealHidden } from "./lint/hidden";

export interface Written extends Pick<Field, "key" | "value"> {
  /** Quotes say that the value is meant just so. */
  isQuoted?: boolean;
  /** The value as it stands in the file, where an escape such as `\u200e` is still spelled out. */
  source: string;
}

/** A pattern, and what is wrong with a value that it matches. `$&` stands for the match. */
type Slip = [RegExp, string];

const TAKES_PATH = /^(protect|limit|(forbid|confirm|only|allow)_(delete|write|change))$/;
const FIX = 'Put a remark after " # ", and write one statement for each';
const OR_QUOTE = "or put the value in quotes if it is meant.";

const OF_ANY_VALUE: Slip[] = [
  [/[\p{L}\p{N}_][.,]$/u, "ends with a full stop or a comma. Remove that"],
  [/\S#\s/, 'has no space before its "#". Add one to start a comment'],
  [
    /\p{sc=Latin}[\p{sc=Cyrillic}\p{sc=Greek}]|[\p{sc=Cyrillic}\p{sc=Greek}]\p{sc=Latin}/u,
    'mixes alphabets in "$&", where one letter only looks like the other alphabet\'s. Type it again',
  ],
];

/** Parts of a path or a name that no remark looks like. */
const PLAINLY_MEANT = [
  // An escaped character, and a glob's set such as [0-9].
  /\\[^\p{L}\p{N}]|\[[!^]?(?:\[:\w+:\]|[^\]\s]){1,255}\]/gu,
  // The folders `app/(shop)` and `mail/#old`.
  /(?<=\/)\([\w.-]+\)(?=\/|$)|^\([\w.-]+\)(?=\/)|(?<=\/)#(?=\w)/g,
  // The folders `R&D` and `O'Brien`.
  /(?<=\b[A-Z])&(?=[A-Z]\b)|(?<=\p{L})'(?=\p{L})/gu,
];

const OF_PATHS: Slip[] = [
  [/\s/, `has a space, so all of its words would be read as one path. ${FIX} path`],
  [/\\/, "has a backslash. Put / between folders"],
  // The zero-width joiners are part of the spelling of some scripts.
  [
    /[^\p{L}\p{M}\p{N}/._+@=%~:*?^$\p{Join_Control}-]|(?::|\.{3}|[*?]\.|(?<![\w.])-)$/u,
    `holds "$&", which would be read as part of the path. ${FIX} path`,
  ],
];

const OF_LOCAL_PATHS: Slip[] = [
  ...OF_PATHS,
  [/:\//, "is an address or several paths. Write one path of the host itself"],
];

const OF_NAMES: Slip[] = [
  [
    /[^\p{L}\p{M}\p{N}/._@+:*?-]|[.:-]$/u,
    `holds "$&", which would be read as part of the name. ${FIX} name`,
  ],
];

const NOT_A_COMMAND = `holds "$&", which would be read as part of the command. ${FIX} command`;
const OF_COMMANDS: Slip[] = [
  // Punctuation that no shell uses, and that of a sentence. The `?` of `/dev/sd?` is a glob.
  /(?!\p{ASCII})[\p{P}\p{S}]|`|(?<=\w)!$|(?<=(?:^|\s)[\w-]+)\?$|(?<=\s)\.{3}(?=\s|$)|(?<=^[^\s,]+),/u,
  // A second command, which would have to be there too for the statement to match.
  /(?:;|\|\||\s&\s)(?=\s*\S)|(?<=(?:^|\s)[a-z]+ )\/(?= [a-z]+)/,
  // A remark. `su - postgres` and `exec pod -- sh` are none.
  /(?<=\s)(?:[-=]>|<-|\/\/|\[[a-z ]{4,}\]$)|<[\w-]+>|(?<!\bsu|\btar \S+)\s-(?= \p{L})/iu,
  /(?<!\b(?:exec|run|checkout|restore|rm|clean)\b.*)\s-{2,}(?=(?: \p{L}+)+$)/u,
  // The words of a sentence, but for commands whose own grammar has them.
  /(?<=^|\s)(?<!^(?:sudo )?(?:ufw|grant|revoke) .*)(?:never|and|or|unless|except|without|because|until|when|while|during|against|on|in|to|und|oder|或|和)(?=\s)|(?<=\s)(?:ever|etc)$/iu,
].map((pattern) => [pattern, NOT_A_COMMAND]);

/** Why the field would not hold what its author meant, with the fix. Empty if it looks sound. */
export function findSlip({ key, value, source, isQuoted }: Written): string | undefined {
  if (permitsCommand(key)) return undefined;

  // Quotes do not show that a character is meant which nobody can see.
  const hidden: string[] = [];
  replaceHidden(source, (it) => (hidden.push(it), it));
  if (hidden[0]) {
    const code = formatCodePoint(hidden[0]);
    return `"${revealHidden(value)}" holds the invisible character ${code}. Type the value again.`;
  }
  if (isQuoted) return undefined;

  const [text, slips] = slipsOf(key, value);
  for (const [pattern, problem] of [...OF_ANY_VALUE, ...slips]) {
    const [match] = pattern.exec(text) ?? [];
    if (match) return `"${value}" ${problem.replace("$&", () => match.trim())}, ${OR_QUOTE}`;
  }
  return undefined;
}

/** The part of the value that is searched, and for what. Other values have a grammar of their own. */
function slipsOf(key: string, value: string): [string, Slip[]] {
  if (/^(forbid|confirm|only_run|tool)$/.test(key)) {
    return [value.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/g, "''"), OF_COMMANDS];
  }
  const name = PLAINLY_MEANT.reduce((rest, pattern) => rest.replace(pattern, "_"), value);
  // The guard reads a name in SQL's quotes as the name.
  if (/^protect_(table|database)$/.test(key)) return [name.replace(/"(\w+)"/g, "$1"), OF_NAMES];
  if (key === "protect_resource") return [name, []];
  if (/^(protect|while)_/.test(key)) return [name, OF_NAMES];
  if (key === "keep") return [name, OF_PATHS];
  if (key === "when_free_below") return [name.split(/\s+on\s+(.*)/i)[1] ?? "", OF_LOCAL_PATHS];
  return [name, TAKES_PATH.test(key) ? OF_LOCAL_PATHS : []];
}
