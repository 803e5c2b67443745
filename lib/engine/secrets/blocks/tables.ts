import { isSecretName } from "@/lib/engine/shell";
import { isUnlikeAName } from "../labelled";
import { isPlaceholder } from "../shapes";
import type { Span } from "../spans";
import { type Found, type Line, MAX_HEAD } from "./types";

const RULER = /^(?=.*[-─]{2})[\s|+:─┼├┤-]+$/;
const COLUMN_NAME = /^"?[A-Za-z_][\w. -]{0,60}"?$/;
const DELIMITERS = ["|", "│", "\t", ",", ";"];

/** As psql, mysql and sqlite3 print one, or as CSV. */
export function tableAt(lines: Line[], at: number): Found | undefined {
  const header = lines[at] as Line;
  if (header.text.length > MAX_HEAD || !header.text.split(/[^\w-]+/).some(isSecretName))
    return undefined;
  const ruler = RULER.test(lines[at + 1]?.text ?? "") ? lines[at + 1] : undefined;
  const delimiter = DELIMITERS.find((it) => header.text.includes(it));
  const above = RULER.test(lines[at - 1]?.text ?? "") ? lines[at - 2] : lines[at - 1];
  const isFirst = !delimiter || !above?.text.includes(delimiter);
  if (!(ruler || (delimiter && isFirst))) return undefined;
  const split = (line: Line): Line[] =>
    delimiter ? cellsOf(line, delimiter) : cellsUnder(ruler as Line, line);
  const names = split(header).map(({ text }) => text);
  const isHeader = names.every(
    (it, index) => COLUMN_NAME.test(it) || (it === "" && index % (names.length - 1) === 0),
  );
  // "Keep the token, and rotate it" and "Password rules" over a line are no tables.
  const isText =
    delimiter === "," || delimiter === ";" || !delimiter
      ? names.some((it) => it.includes(" ")) || /[,;] /.test(header.text)
      : false;
  const columns = names.flatMap((name, index) => (isSecretName(name) ? index : []));
  if (!isHeader || isText || columns.length === 0) return undefined;

  // In a Markdown table such a column more often says what a secret is called, or where it is.
  const isDocument =
    ruler?.text.trimStart().startsWith("|") || (!delimiter && /^[A-Z][a-z]/.test(header.text));
  const secrets: Span[] = [];
  let last = at;
  for (let row = lines[last + 1]; row; row = lines[++last + 1]) {
    if (RULER.test(row.text)) continue;
    const cells = split(row);
    if (row.text === "" || cells.length < names.length || /^\(\d+ rows?\)$/.test(row.text)) break;
    // A value may hold the delimiter, and nothing shows which value does.
    const surplus = cells.length - names.length;
    for (const cell of columns.flatMap((it) => cells.slice(it, it + surplus + 1))) {
      const isSecret = isDocument
        ? isUnlikeAName(cell.text.replaceAll("`", "")) && !cell.text.includes(" ")
        : cell.text !== "" && !isPlaceholder(cell.text) && !/^[tf]$/.test(cell.text);
      if (isSecret) secrets.push(cell);
    }
  }
  return { head: ruler ? [header, ruler] : [header], secrets, last };
}

/** One field of a row that is shown by itself, as in psql's `password | hunter2`. */
export function recordAt(line: Line): Span[] {
  const [, name = "", value = ""] = /^ ?([\w.-]{1,80}) {1,80}\| ([^|]+)$/.exec(line.text) ?? [];
  return isSecretName(name) && !isPlaceholder(value)
    ? [{ start: line.end - value.length, end: line.end }]
    : [];
}

function cellsOf({ text, start }: Line, delimiter: string): Line[] {
  let at = start;
  return text.split(delimiter).map((cell) => {
    const trimmed = trim(cell, at);
    at += cell.length + 1;
    return trimmed;
  });
}

/** Each run of dashes starts a column. */
function cellsUnder(ruler: Line, { text, start }: Line): Line[] {
  const starts = [...ruler.text.matchAll(/-+/g)].map(({ index }) => index);
  return starts.map((from, index) => trim(text.slice(from, starts[index + 1]), start + from));
}

function trim(cell: string, at: number): Line {
  const start = at + cell.length - cell.trimStart().length;
  return { text: cell.trim(), start, end: start + cell.trim().length };
}
