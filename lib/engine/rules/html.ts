// Markdown takes all that follows a tag for HTML, so `<important>` would swallow the list below it.
import type { StateBlock } from "markdown-it";

/** The type of a token that holds what an open comment would hide. That text is read on as usual. */
export const UNCLOSED_COMMENT = "unclosed_comment";

const LONE_TAG = /^<\/?[a-z][\w-]*(?: [^<>]*)?>$/i;
const ELEMENT = /^<(li|p|summary|h[1-6]|tr|div)\b.*<\/\1>$/i;

/** For each text, the line up to which no comment ends, so that nothing is searched twice. */
const searched = new WeakMap<StateBlock, number>();

/** Replaces markdown-it's rule for HTML. Comments and lone tags are skipped, and the rest is text. */
export function readHtml(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  if (state.src[textStart(state, start)] !== "<" || indentOf(state, start) >= 4) return false;
  const line = lineOf(state, start);
  if (line.startsWith("<!--")) {
    return start >= (searched.get(state) ?? 0) && (silent || readComment(state, start, end));
  }
  const isTag = LONE_TAG.test(line);
  if (!isTag && !ELEMENT.test(line)) return false;
  if (!silent) finish(state, start, isTag ? "" : line);
  return true;
}

function readComment(state: StateBlock, start: number, end: number): boolean {
  let at = start;
  for (; at < end && (at === start || state.isEmpty(at) || indentOf(state, at) >= 0); at += 1) {
    const [, ...rest] = lineOf(state, at).split("-->");
    if (rest.length === 0) continue;
    finish(state, at, rest.map((it) => it.split("<!--", 1)[0]).join(""));
    return true;
  }
  searched.set(state, at);
  const content = state.getLines(start, at, state.blkIndent, false);
  Object.assign(state.push(UNCLOSED_COMMENT, "", 0), { content, map: [start, at] });
  return false;
}

/** Moves past `line`, of which only `text` counts. */
function finish(state: StateBlock, line: number, text: string): void {
  state.line = line + 1;
  const content = text.trim();
  if (content) Object.assign(state.push("html_block", "", 0), { content, map: [line, line + 1] });
}

function lineOf(state: StateBlock, line: number): string {
  return state.src.slice(textStart(state, line), state.eMarks[line]).trimEnd();
}

function textStart({ bMarks, tShift }: StateBlock, line: number): number {
  return (bMarks[line] ?? 0) + (tShift[line] ?? 0);
}

function indentOf({ sCount, blkIndent }: StateBlock, line: number): number {
  return (sCount[line] ?? 0) - blkIndent;
}
