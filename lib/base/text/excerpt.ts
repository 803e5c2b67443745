// Cuts long text to the lines that matter for a goal.
import { formatNumber, plural } from "./format";
import { termsOf } from "./relevance";
import { cleanText } from "./untrusted";

const LINE_CHARACTERS = 240;
/** A header stands at the start, and a total or the cause of a failure at the end. */
const EDGE_LINES = 2;
const TROUBLE =
  /error|fail|fatal|panic|warn|denied|refused|exception|timed? ?out|no space|cannot|killed/i;

export interface Line {
  /** Among the lines that hold anything, from 1. */
  number: number;
  text: string;
}

export function linesOf(text: string): Line[] {
  const lines = cleanText(text).trim().split("\n").filter(Boolean);
  return lines.map((line, index) => ({ number: index + 1, text: line }));
}

/** At most `most` characters of the lines, in their own order. */
export function chooseLines(lines: Line[], goal: string, most: number): Line[] {
  const sizeOf = ({ text }: Line): number => text.length + 1;
  if (lines.reduce((sum, line) => sum + sizeOf(line), -1) <= most) return lines;

  const chosen: Line[] = [];
  let room = most;
  const width = Math.max(LINE_CHARACTERS, Math.floor(most / lines.length) - 2);
  for (const line of rank(lines, goal).map((it) => shorten(it, width))) {
    if (sizeOf(line) > room) break;
    chosen.push(line);
    room -= sizeOf(line);
  }
  return chosen.sort((a, b) => a.number - b.number);
}

/** Every line is marked as quoted, and a cut is stated. */
export function quoteExcerpt(text: string, goal: string, most: number): string {
  const lines = linesOf(text);
  const shown = chooseLines(lines, goal, most).map((line) => line.text);
  const cut = lines.length - shown.length;
  if (cut > 0) shown.push(`[${formatNumber(cut)} of ${plural(lines.length, "line")} not shown]`);
  return shown.map((line) => `| ${line}`).join("\n");
}

/** Best first. A line that differs from a better one only in its figures comes after all others. */
function rank(lines: Line[], goal: string): Line[] {
  const terms = [...new Set(termsOf(goal))].filter((term) => term.length > 1);
  const score = ({ number, text }: Line): number => {
    const lower = text.toLowerCase();
    const isEdge = number <= EDGE_LINES || number > lines.length - EDGE_LINES;
    const shared = terms.filter((term) => lower.includes(term)).length;
    return (TROUBLE.test(text) ? 2 : 0) + (isEdge ? 3 : 0) + Math.min(shared, 3);
  };
  const best = lines
    .map((line) => ({ line, score: score(line) }))
    .sort((a, b) => b.score - a.score);

  const firsts = new Map<string, Line>();
  const echoes: Line[] = [];
  for (const { line } of best) {
    const shape = line.text.replace(/\d+/g, "#");
    if (firsts.has(shape)) echoes.push(line);
    else firsts.set(shape, line);
  }
  return [...firsts.values(), ...echoes];
}

function shorten({ number, text }: Line, width: number): Line {
  const start = text.slice(0, width).replace(/[\uD800-\uDBFF]$/, "");
  return { number, text: start === text ? text : `${start}…` };
}
