import { oneLine } from "@/lib/base";
import { halfWidth } from "../passages";
import { isProgram, isSubcommand, lookUp, type Meaning, type Role } from "./lexicon";
import { DATABASE_COMMAND } from "./words";

export interface Token extends Meaning {
  text: string;
  line: number;
  /** Where it starts and ends in its passage's text. */
  start: number;
  end: number;
  /** Of a literal: whether it stands in backticks. */
  isQuoted?: boolean;
}

export const VERBS: Role[] = [
  "run",
  "change",
  "write",
  "create",
  "delete",
  "restart",
  "stop",
  "act",
];
export const CONDITIONS: Role[] = ["condition", "exception", "before", "beforehand", "consent"];
export const JOINERS: Role[] = ["or", "and", "comma"];
export const FILLERS: Role[] = [
  "filler",
  "pronoun",
  "agent",
  "harmful",
  "contents",
  "byHand",
  "copies",
  "forever",
  "perCommand",
];
export const FORCES: Role[] = ["ban", "no", "avoid", "banned", "sealed"];

/** A code span, a link's address, a tag, a Chinese number or path, a run of European letters, or one other sign. */
const PIECE =
  /``(?:[^`]|`(?!`)){1,400}``|`[^`]{1,400}`|\]\([^)\s]{0,400}\)|<\/?[a-z][\w -]{0,40}>|[一二两三四五六七八九十百]{1,6}(?=\s?[天日周年份个次])|(?:\/[\w.-]{1,60}){1,9}\/(?![下目里中内及和的与或])[\u4e00-\u9fff]{1,6}(?=\s)|\d{1,3}(?:,\d{3}){1,4}|[\w\u00c0-\u052f.~/*@$=+'-][\w.~/*@$=+'\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}-]*|\S/gu;
/** Emphasis, quotation marks and pictures say nothing. */
const SILENT = /^[^\p{L}\p{N},:;()|&、。—–→❌🚫⛔✅]/u;
const PATH =
  /^(~|\.{1,2})?\/[\w\u00c0-\u052f.*]|^[\w\u00c0-\u052f.*/-]+\/$|^\.[a-z]{2}|^[\w.*/-]{2,}\.[a-z]\w{1,7}$/i;
const INVISIBLE = /[\u200b\u00ad\ufeff]/g;
const MAX_WORD = 200;
const DIGITS = "零一二三四五六七八九";

type Place = Pick<Token, "line" | "start" | "end">;

/** The words of a text whose first line is `line`. A known phrase is one token. */
export function toTokens(text: string, line: number): Token[] {
  const pieces = toPieces(text, line);
  const tokens: Token[] = [];
  for (let at = 0; at < pieces.length;) {
    const [token, length] = bareCommand(pieces, at) ?? longestPhrase(pieces, at);
    at += length;
    const isEnding = /^\.\w+$/.test(token.text) && pieces[at]?.text === "files";
    tokens.push(isEnding ? { ...token, text: `*${token.text}` } : token);
  }
  return tokens;
}

export function is(token: Token | undefined, ...roles: Role[]): boolean {
  return token !== undefined && roles.includes(token.role);
}

export function has(tokens: Token[], ...roles: Role[]): boolean {
  return tokens.some(({ role }) => roles.includes(role));
}

export function splitAt(tokens: Token[], ...roles: Role[]): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (roles.includes(token.role)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

function toPieces(written: string, firstLine: number): Token[] {
  const text = tidied(written);
  const pieces: Token[] = [];
  let line = firstLine;
  let lineEnd = text.indexOf("\n");
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    const above = line;
    for (; lineEnd !== -1 && lineEnd < index; lineEnd = text.indexOf("\n", lineEnd + 1)) line += 1;
    if (line > above && startsAfresh(text.slice(index, index + 8), pieces.at(-1))) {
      pieces.push({ role: "end", text: "\n", line: above, start: index, end: index });
    }
    const place = { line, start: index, end: index + piece.length };
    if (/^[a-z]+$/i.test(piece)) {
      pieces.push({ role: "unknown", text: piece, ...place });
    } else if (piece.length > 2 && piece.startsWith("`")) {
      const code = oneLine(piece.replaceAll("`", ""));
      pieces.push({ role: "literal", text: code, ...place, isQuoted: true });
    } else if (/^[\w\u00c0-\u052f.~/*@$=+'-]/.test(piece)) {
      pieces.push(...latinPieces(piece.slice(0, MAX_WORD), place));
    } else if (/^[一二两三四五六七八九十百]/.test(piece) && isCounted(text, index + piece.length)) {
      pieces.push({ role: "number", text: piece, value: `${chineseNumber(piece)}`, ...place });
    } else if (/^[!?]/.test(piece) && !/[a-z]/i.test(text[index + 1] ?? "")) {
      pieces.push({ role: "end", text: piece, ...place });
    } else if (!SILENT.test(piece)) {
      pieces.push({ role: "unknown", text: piece, ...place });
    }
  }
  return pieces;
}

/** The text as the grammar reads it. Every word stays where it was, so that it can be quoted. */
export function tidied(written: string): string {
  const text = halfWidth(written)
    .replace(/(?<=\w)\u2019(?=\w)/g, "'")
    // Of the markers, only these two are part of the sentence.
    .replace(/[[【]forbidden[\]】](?!\()/gi, " forbidden:")
    .replace(/[[【]禁止[\]】](?!\()/g, "被禁止:")
    .replace(/[[【](must|必须|必读|常规|扩展|x)[\]】]|!caution\b/gi, blank)
    // A path in bold, which is no glob.
    .replace(/(?<![\w/*`])\*\*(\/[^*`\n]{0,200}[^*`\s/])\*\*/g, "  $1  ");
  if (text.search(INVISIBLE) === -1) return text;
  return text.replace(/[^ \n]+/g, (word) => word.replace(INVISIBLE, "").padEnd(word.length));
}

export function blank(text: string): string {
  return " ".repeat(text.length);
}

/** Rules are often written one to a line, with no full stops. A wrapped line does not start so. */
function startsAfresh(opening: string, previous: Token | undefined): boolean {
  if (/^(禁止|严禁|不要|不得|切勿|必须|至少)/.test(opening)) return is(previous, "literal");
  const isOrder = /^(Never|NEVER|Always|ALWAYS|Do|DO|Don't|Ask|Keep|No|Only|Avoid|Use)\b/.test(
    opening,
  );
  return isOrder && !/^[,:(]$/.test(previous?.text ?? "");
}

function latinPieces(run: string, place: Place): Token[] {
  const piece = (text: string, role: Role = "unknown"): Token => ({ role, text, ...place });
  const bare = run.replace(/^(\*+(?![*./])|[_']+)|((?<![*/])\*+|[_']+)(?=\.*$)/g, "");
  const word = bare.replace(/\.[.*_]*$/, "");
  const end = word === bare || /^(e\.g|i\.e|etc|vs)$/i.test(word) ? [] : [piece(".")];

  const [, digits, unit] = /^(\d[\d,]*(?:\.\d+)?)-?([a-z]*)$/i.exec(word) ?? [];
  if (digits) {
    const number = { ...piece(digits, "number"), value: digits.replaceAll(",", "") };
    return [number, ...(unit ? [piece(unit)] : []), ...end];
  }
  const parts = word.split("/");
  const isChoice = parts.some((it) => isSubcommand(it) || lookUp(it.toLowerCase())?.role === "act");
  if (/^--?[a-z]/i.test(word) || PATH.test(word) || (parts.length > 2 && !isChoice)) {
    return [piece(word, "literal"), ...end];
  }
  // Kept whole after a program, as in "kubectl apply/delete".
  if (parts.every(isSubcommand)) return [piece(word), ...end];
  const words = word.split(/(\/)/).filter((it) => /[\p{L}\w/+-]/u.test(it));
  return [...words.map((it) => piece(it === "--" ? "—" : it)), ...end];
}

/** A command without backticks: a program with the subcommands and options after it. */
function bareCommand(pieces: Token[], start: number): [Token, number] | undefined {
  const first = pieces[start];
  if (first?.role !== "unknown") return undefined;
  // In "NEVER DELETE FILES", the capitals are only shouting.
  const isStatement =
    DATABASE_COMMAND.test(first.text) &&
    /^(run|use|execute|or|and|no|行|用)$/.test(pieces[start - 1]?.text ?? "");
  if (!isStatement && !isProgram(first.text)) return undefined;
  const words = [first.text];
  let { end } = first;
  for (const { text, isQuoted, end: itsEnd } of pieces.slice(start + 1, start + 8)) {
    const goesOn = isStatement
      ? /^(TABLE|DATABASE|SCHEMA|INDEX|FROM|FULL)$/.test(text)
      : /^--?[a-z]/i.test(text) || text.split("/").every(isSubcommand);
    if (isQuoted || !goesOn) break;
    words.push(text);
    end = itsEnd;
  }
  return [{ ...first, role: "literal", text: words.join(" "), end }, words.length];
}

function longestPhrase(pieces: Token[], start: number): [Token, number] {
  const first = pieces[start] as Token;
  let found: [Token, number] = [first, 1];
  let phrase = "";
  for (let at = start; pieces[at]?.role === "unknown"; at += 1) {
    const text = (pieces[at] as Token).text.toLowerCase();
    const word = text.includes("-", 1) ? text.replaceAll("-", " ") : text;
    phrase += phrase === "" ? word : ` ${word}`;
    const meaning = lookUp(phrase);
    if (meaning === undefined) break;
    const { end } = pieces[at] as Token;
    if (meaning) found = [{ ...first, text: phrase, end, ...meaning }, at - start + 1];
  }
  return found;
}

function isCounted(text: string, at: number): boolean {
  return /^\s?[天日周年份个次]/.test(text.slice(at, at + 2));
}

function chineseNumber(text: string): number {
  let total = 0;
  let digit = 0;
  for (const sign of text.replaceAll("两", "二")) {
    const scale = { 十: 10, 百: 100 }[sign];
    if (scale) total += (digit || 1) * scale;
    digit = scale ? 0 : DIGITS.indexOf(sign);
  }
  return total + digit;
}
