import {
  ACTS,
  EVERYDAY,
  HOLDINGS,
  PROGRAMS,
  QUOTED_PROGRAMS,
  RESOURCES,
  SERVICES,
  SUBCOMMANDS,
  UNITS,
  VERBS,
  WORDS,
} from "./words";

export type Verb = keyof typeof VERBS;

export type Role =
  | Verb
  | keyof typeof WORDS
  | ("act" | "unit" | "resource" | "number")
  /** A code span, or a path, option or command without backticks. */
  | "literal"
  | ("comma" | "colon" | "end" | "open" | "close" | "cell")
  | "unknown";

export interface Meaning {
  role: Role;
  /** An act's command, a unit's symbol, the kind of a resource or a holding, or a number's digits. */
  value?: string;
  /** As in "never deletes", which describes something and orders nothing. */
  isThirdPerson?: boolean;
}

const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const TENS = { fourteen: 14, fifteen: 15, twenty: 20, thirty: 30, sixty: 60, ninety: 90 };
const MARKS: Record<string, Role> = {
  ",": "comma",
  ":": "colon",
  ".": "end",
  "。": "end",
  "(": "open",
  ")": "close",
  "|": "cell",
};

/** Every rule has a word of one of these roles, or a verb of keeping. */
const TELLING = [
  ...(["ban", "no", "avoid", "banned", "sealed", "consent"] as const),
  ...(["only", "exception", "atLeast", "atMost"] as const),
];

export const isProgram = memberOf(PROGRAMS);
export const isQuotedProgram = memberOf(QUOTED_PROGRAMS);
export const isService = memberOf(SERVICES);
export const isEveryday = memberOf(EVERYDAY);
export const isSubcommand = memberOf(SUBCOMMANDS);

let phrases: Map<string, Meaning | null> | undefined;

let ruleSign: RegExp | undefined;

/** Far quicker than reading the text, and most English has no word that a rule needs. */
export function mayHoldRule(text: string): boolean {
  if (/[\u4e00-\u9fff\uff21-\uff5a❌⛔]|🚫/.test(text)) return true;
  if (!ruleSign) {
    const lists = [
      ...TELLING.map((role) => WORDS[role]),
      VERBS.keep,
      "once, deleted after, removed after",
    ];
    const latin = lists.flatMap((it) => it.split(/,\s+/)).filter((it) => /^[a-z]/.test(it));
    const sources = latin.map((it) =>
      it.length > 3 ? it.replace(/[ ']/g, "[^a-z]+") : `${it}\\b`,
    );
    ruleSign = new RegExp(`\\b(?:${sources.join("|")})`);
  }
  return ruleSign.test(text.toLowerCase().replaceAll("_", " "));
}

/**
 * What a phrase means, given in lower case with a space between words and between Chinese
 * characters. Null if it only begins a longer one.
 */
export function lookUp(phrase: string): Meaning | null | undefined {
  return (phrases ??= readWords()).get(phrase);
}

function readWords(): Map<string, Meaning | null> {
  const found = new Map<string, Meaning | null>();
  const add = (phrase: string, meaning: Meaning): void => {
    for (let at = phrase.indexOf(" "); at !== -1; at = phrase.indexOf(" ", at + 1)) {
      if (!found.has(phrase.slice(0, at))) found.set(phrase.slice(0, at), null);
    }
    found.set(phrase, meaning);
  };
  const addVerb = (phrase: string, meaning: Meaning): void => {
    for (const form of inflect(phrase)) {
      add(form, { ...meaning, isThirdPerson: /^\w+s\b/.test(form) });
    }
    add(phrase, meaning);
  };
  for (const [role, phrase] of entries(VERBS)) addVerb(phrase, { role });
  for (const [value, phrase] of entries(ACTS)) addVerb(phrase, { role: "act", value });
  for (const [role, phrase] of entries(WORDS)) add(phrase, { role });
  for (const [value, phrase] of entries(HOLDINGS)) add(phrase, { role: "unknown", value });
  for (const [value, phrase] of entries(UNITS)) add(phrase, { role: "unit", value });
  for (const [value, phrase] of entries(RESOURCES)) add(phrase, { role: "resource", value });
  for (const [at, word] of NUMBERS.entries()) add(word, { role: "number", value: `${at + 1}` });
  for (const [word, it] of Object.entries(TENS)) add(word, { role: "number", value: `${it}` });
  for (const [mark, role] of Object.entries(MARKS)) add(mark, { role });
  return found;
}

function entries<Key extends string>(lists: Record<Key, string>): [Key, string][] {
  return Object.entries<string>(lists).flatMap(([key, list]) => {
    const spaced = list.replace(/[\u4e00-\u9fff](?=[\u4e00-\u9fff])/g, "$& ");
    return spaced.split(/,\s+/).map((phrase): [Key, string] => [key as Key, phrase]);
  });
}

/** More forms than English has, which does no harm. */
function inflect(phrase: string): string[] {
  if (!/^[a-z]/.test(phrase)) return [];
  const words = phrase.split(" ");
  return words.flatMap((word, at) => {
    const stems = [word.replace(/e$/, "").replace(/y$/, "i"), word, word + word.slice(-1)];
    const forms = [`${word}s`, ...stems.flatMap((it) => [`${it}es`, `${it}ed`, `${it}ing`])];
    return at === 0 || words.length === 2 ? forms.map((it) => words.with(at, it).join(" ")) : [];
  });
}

function memberOf(list: string): (word: string) => boolean {
  const words = new Set(list.split(/\s+/));
  return (word) => words.has(word);
}
