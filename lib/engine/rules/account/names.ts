// Finds the paths, commands and resources that a text names, in any language.
import { posix } from "node:path";
import { COMMON_WORDS, escapeRegExp, oneLine } from "@/lib/base";
import { hasGlob, nameOf, simpleCommands, unescapeGlob } from "@/lib/engine/shell";
import { permitsPath } from "../kinds";
import { isEveryday, isService, isSubcommand, lookUp } from "../prose/lexicon";
import { blank } from "../prose/tokens";
import { DATABASE_COMMAND, PROGRAMS, SERVICES } from "../prose/words";
import type { Constraint } from "../types";
import { type Gist, hasLetters, isPlainWord, SPACED_LETTERS } from "./signs";

export interface Mention {
  name: string;
  start: number;
  end: number;
  /** Whether it has neither backticks nor a slash. */
  isWord?: boolean;
}

/** Chinese, Japanese, Korean and Thai put no space after a path. */
const UNSPACED = String.raw`\u0e00-\u0e7f\u3041-\ud7ff`;
/** A letter or sign of a path, an escaped one, or something that stands for a part of it. */
const IN_PATH = String.raw`[\w${SPACED_LETTERS}.*?@%+=~$/-]|\\.|\{[\w,.-]{1,80}\}|<[\w-]{1,30}>|\[[\w-]{1,9}\](?!\()`;
const BARE_RUN = new RegExp(
  String.raw`(?:[a-z]\w{1,9}:/)?(?:${IN_PATH}){1,400}((?<=/)[${UNSPACED}])?`,
  "g",
);
const BARE_COMMAND = new RegExp(
  String.raw`(?<![\w./-])(?:(?:${PROGRAMS.split(/\s+/).join("|")})((?: [a-z-][\w-]*){1,4})|[A-Z]{4,9} [A-Z]{4,9}\b)`,
  "g",
);
const QUOTED =
  /``(.{1,400}?)``|`([^`]{1,400})`|["“„«「『'‘]((?:~|\.{1,2})?\/[^"“”»」』'’\n]{1,200})["“”»」』'’]/gs;
/** Nothing in these is a name: a tag, an address on the web, and a pair of emphasis marks. */
const NOT_NAMES =
  /<\/[a-z]\w{0,9}>|(?<![\w/.-])<[a-z]{1,9}>|\bhttps?:\/\/[!-~]*|(?<![\w/*])\*{1,2}(?=\/[^*\s]{1,200}\*)|\*\*(?<=\/[^*\s]{0,200}[^*\s/.]\*\*)/g;
const ABBREVIATION = /^(?:[^.]{1,2}\.)+[^.]{1,2}$|^[\d.]+\w{0,3}$/;
const RESOURCE_NOUN = "service|container|volume|namespace|database|table|bucket|deployment|cluster";

/** Gives a function that finds names. The words that the file's permissions use count as names too. */
export function nameFinder(constraints: Constraint[]): (text: string) => Mention[] {
  const watched = watchedWords(constraints);
  return (text) => {
    const quoted = [...text.matchAll(QUOTED)].flatMap((match) => {
      const name = oneLine(match[1] ?? match[2] ?? match[3] ?? "").replace(/^\$ /, "");
      const place = { start: match.index, end: match.index + match[0].length };
      // A command also names the paths that it is given.
      const inner = name.includes(" ") ? pathsIn(name).map((it) => it.name) : [];
      const names = hasLetters(name) ? new Set([name, ...inner]) : [];
      return [...names].map((it) => ({ name: it, ...place }));
    });
    const rest = text.replace(QUOTED, blank);
    const bare = [...pathsIn(rest), ...commandsIn(rest)];
    const startingAt = new Map(bare.map((it) => [it.start, it.name]));
    const words = [...(watched ? rest.matchAll(watched) : [])].flatMap(
      ({ 0: name, index: start }) => {
        const isFound = `${startingAt.get(start)}/`.replace(" ", "/").startsWith(`${name}/`);
        return isFound
          ? []
          : { name, start, end: start + name.length, isWord: !name.includes("/") };
      },
    );
    return [...quoted, ...bare, ...words].sort((a, b) => a.start - b.start);
  };
}

/** "Test" and "logs" are names only in a sentence that may be a rule. */
export function isOrdinaryWord({ name, isWord }: Mention): boolean {
  const word = name.toLowerCase();
  return !!isWord && !isService(word) && (COMMON_WORDS.has(word) || isPlainWord(word));
}

/** The part of a text from `start` to `end`, for the tests of its wording. */
export function gistOf(text: string, mentions: Mention[], start = 0, end = text.length): Gist {
  let [gist, at] = ["", start];
  for (const it of mentions) {
    if (it.start < at || it.end > end) continue;
    gist += `${text.slice(at, it.start)}§`;
    at = it.end;
  }
  const bare = (gist + text.slice(at, end)).replace(
    /<\/?[a-z][^<>]{0,80}>|https?:\/\/[!-~]*|(?<!\w)@[\w./-]{1,200}\.(?:md|markdown|mdc|txt)\b|[*_]/g,
    " ",
  );
  return oneLine(bare).toLowerCase() as Gist;
}

function pathsIn(text: string): Mention[] {
  if (!/\/|\.[^\s\d.]/.test(text)) return [];
  return [...text.replace(NOT_NAMES, blank).matchAll(BARE_RUN)].flatMap((match) => {
    const { 0: run, 1: firstSign, index: start } = match;
    if (!/[/.]/.test(run)) return [];
    const written = run.replace(/^_+|[.?_]+$|(?<![/.*])\*(?=\.?$)/g, "").replace(/\\(?=\W|_)/g, "");
    // Nothing shows whether Chinese after a slash is a name, or where it ends, so all the folder is meant.
    const folder = written.slice(0, -1);
    const name = !firstSign ? written : folder === "/" ? `${written}*` : folder;
    const isChoice = firstSign && run.length === 2 && hasLetters(text[start - 1] ?? "");
    if (isChoice || !isPath(name)) return [];
    // German joins a word to it: "/var/log-Verzeichnis".
    const names = new Set([
      name,
      name.includes("/") ? name.replace(/-[A-ZÄÖÜ][a-zäöüß]+$/, "") : name,
    ]);
    return [...names].map((it) => ({
      name: it,
      start,
      end: start + run.replace(/[.?]+$/, "").length,
    }));
  });
}

function isPath(word: string): boolean {
  // "@docs/db.md" imports a file of rules, and says nothing about it.
  if (/^@.*\.(?:md|markdown|mdc|txt)$/.test(word)) return false;
  if (!hasLetters(word) || ABBREVIATION.test(word)) return false;
  if (!word.includes("/")) return /[^.]\.[a-z][a-z\d]{1,9}$|^\.[a-z]{2}/.test(word);
  // "And/or", "CI/CD" and "apply/delete" offer a choice.
  const isChoice = (part: string): boolean =>
    /^[A-Z]+$/.test(part) || isSubcommand(part) || isGrammar(part);
  return !word.split("/").every(isChoice);
}

/** A program with its subcommands and options, or a database's statement, without backticks. */
function commandsIn(text: string): Mention[] {
  return [...text.matchAll(BARE_COMMAND)].flatMap(({ 0: run, 1: tail, index: start }) => {
    const words = run.split(" ");
    const end = words.findIndex((it, at) => at > 0 && !isSubcommand(it) && !/^--?[a-z]/.test(it));
    const name = tail ? words.slice(0, end === -1 ? undefined : end).join(" ") : run;
    const isCommand = tail ? name.includes(" ") : DATABASE_COMMAND.test(name);
    return isCommand ? { name, start, end: start + name.length } : [];
  });
}

/** Whatever a permission could be suspended for, where a sentence has it as an ordinary word. */
function watchedWords(constraints: Constraint[]): RegExp | undefined {
  const words = constraints.flatMap((rule) => {
    if (permitsPath(rule)) {
      const folder = unescapeGlob(rule.path.replace(/\/[^/]*[*?].*/, ""));
      const inside = posix.relative(posix.dirname(rule.file), folder);
      return inside.startsWith("..") ? folder : [folder, inside];
    }
    if (rule.kind !== "allow_run") return [];
    const all = simpleCommands(rule.command).flatMap(([program = "", ...args]) => [
      nameOf(program),
      ...args,
    ]);
    const names = all.filter((it) => /^\w[\w.:@-]+$/.test(it) && !hasGlob(it));
    return names.filter((it) => it === all.at(-1) || !(isSubcommand(it) || isEveryday(it)));
  });
  const sources = [...new Set(words)]
    .filter((it) => it.length > 1)
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp);
  // A script that is allowed to run can reach any resource.
  if (constraints.some(({ kind }) => kind === "allow_run" || kind === "allow_effect")) {
    sources.push(
      ...SERVICES.split(/\s+/),
      String.raw`(?<=\bthe )[\w.-]+(?= (?:${RESOURCE_NOUN})\b)`,
    );
  }
  // Some languages join an ending to a name, which only a full path is clear enough for.
  const bounded = sources.map((it) => (/^\\?\//.test(it) ? it : String.raw`${it}(?![\w/]|\.\w)`));
  return bounded.length > 0
    ? new RegExp(String.raw`(?<![\w./-])(?:${bounded.join("|")})`, "gi")
    : undefined;
}

function isGrammar(word: string): boolean {
  const role = lookUp(word.toLowerCase())?.role;
  return role !== undefined && !["unknown", "contents", "copies", "resource", "act"].includes(role);
}
