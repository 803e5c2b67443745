// markdown-it's tokens for a text, read a part at a time.
import MarkdownIt, { type StateBlock, type Token } from "markdown-it";
import type { Steps } from "@/lib/base";
import { readHtml } from "./html";

const INDENTED_LIST = /^(?:[-*+]|\d+[.)])[ \t]/;
const LINES_PER_STEP = 200;

// Only the block structure is needed. "[禁止]: 删库" is a rule, and not the definition of a link.
const markdown = new MarkdownIt({ html: true }).disable("reference");
markdown.block.ruler.at("html_block", readHtml, { alt: ["paragraph", "blockquote"] });
markdown.block.ruler.before("table", "pause", pause);

/** The line at which the step under way began, and then the one at which the next begins. */
const progress = new WeakMap<StateBlock, { from: number; next: number }>();

/** A list that is indented with a tab is still a list, though Markdown takes it for code. */
export function* tokenize(body: string): Steps<Token[]> {
  const tokens = yield* parse(body);
  const lists = tokens.filter(
    ({ type, level, content }) =>
      type === "code_block" &&
      level === 0 &&
      INDENTED_LIST.test(content) &&
      !/```|~~~/.test(content),
  );
  if (lists.length === 0) return tokens;
  const lines = body.split("\n");
  for (const { map, content } of lists) {
    const [start = 0] = map ?? [];
    for (const [at, line] of content.trimEnd().split("\n").entries()) lines[start + at] = line;
  }
  return yield* parse(lines.join("\n"));
}

function* parse(body: string): Steps<Token[]> {
  const source = body.replace(/\r\n?/g, "\n").replaceAll("\0", "\ufffd");
  yield;
  const state = new markdown.block.State(source, markdown, {}, []);
  for (let from = 0; from < state.lineMax;) {
    yield;
    const step = { from, next: state.lineMax };
    progress.set(state, step);
    markdown.block.tokenize(state, from, state.lineMax);
    from = step.next;
  }
  return state.tokens;
}

/** A rule that ends the step by skipping the rest. It does so only between two outermost blocks. */
function pause(state: StateBlock, line: number, end: number): boolean {
  const step = state.level === 0 && progress.get(state);
  if (!step || line < step.from + LINES_PER_STEP) return false;
  step.next = line;
  state.line = end;
  return true;
}
