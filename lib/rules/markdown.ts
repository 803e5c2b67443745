import MarkdownIt, { type Token } from "markdown-it";
import { mistake } from "./fields";
import type { Passage, SourceFile } from "./types";

/** A passage before its meaning is worked out. */
export type Block = Pick<Passage, "file" | "line" | "endLine" | "form" | "text" | "language"> & {
  parent?: Block;
  /** Of a heading that is not inside a list or a quotation. */
  level?: number;
};

const FRONT_MATTER = /^---[ \t]*\n(?=[\w-]+:)(?:(?!```|~~~).*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const BELAY_FENCE = /^[\s>]*(`{3,}|~{3,})\s*belay\b/i;
/** `<important>` on a line of its own would make Markdown take the list below it for HTML. */
const LONE_TAG = /^ {0,3}<\/?[a-z][\w-]*(?: [^<>\n]*)?>[ \t]*$/i;

// Only the block structure is needed.
const markdown = new MarkdownIt({ html: true });
markdown.core.ruler.enableOnly(["normalize", "block"]);

const parsed = new WeakMap<SourceFile, Block[]>();

/** The blocks of a Markdown file, in order. Front matter and comments are none. */
export function blocksOf(document: SourceFile): Block[] {
  const blocks = parsed.get(document) ?? readBlocks(document);
  parsed.set(document, blocks);
  return blocks;
}

/** The text with its front matter blanked, so that every line keeps its number. */
export function bodyOf(text: string): string {
  return text.replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ""));
}

function readBlocks({ file, text }: SourceFile): Block[] {
  const outline = new Outline();
  const tokens = tokenize(bodyOf(text));
  let row: Block | undefined;
  for (const [index, token] of tokens.entries()) {
    const [start = 0, endLine = 0] = token.map ?? [];
    const at = { file, line: start + 1, endLine };
    refuseBuriedBlock(token, file, at.line);

    if (token.type === "heading_open") {
      const level = token.level === 0 ? Number(token.tag.slice(1)) : undefined;
      outline.add({ ...at, form: "heading", text: tokens[index + 1]?.content ?? "", level });
    } else if (token.type === "paragraph_open") {
      outline.add({ ...at, form: "paragraph", text: tokens[index + 1]?.content ?? "" });
    } else if (token.type === "fence" || token.type === "code_block") {
      const [language] = token.info.trim().toLowerCase().split(/\s/);
      outline.add({ ...at, form: "code", text: token.content, language });
    } else if (token.type === "html_block" && !isComment(token)) {
      outline.add({ ...at, form: "paragraph", text: token.content.trimEnd() });
    } else if (token.type === "tr_open") {
      row = { ...at, form: tokens[index - 1]?.type === "thead_open" ? "header" : "row", text: "" };
      outline.add(row);
    } else if (row && /^t[hd]_open$/.test(token.type)) {
      const isFirst = tokens[index - 1]?.type === "tr_open";
      row.text += `${isFirst ? "" : " | "}${tokens[index + 1]?.content ?? ""}`;
    } else if (token.type === "list_item_open") {
      outline.enterItem(/[.)]/.test(token.markup) ? "step" : "item");
    } else if (token.type === "list_item_close") {
      outline.leaveItem();
    }
  }
  return outline.blocks;
}

function tokenize(body: string): Token[] {
  const tokens = markdown.parse(body, {});
  const html = tokens.filter((token) => token.type === "html_block" && !isComment(token));
  if (html.length === 0) return tokens;
  const lines = body.split("\n");
  for (const { map } of html) {
    const [start = 0, end = 0] = map ?? [];
    for (let at = start; at < end; at += 1) if (LONE_TAG.test(lines[at] ?? "")) lines[at] = "";
  }
  return markdown.parse(lines.join("\n"), {});
}

function isComment({ content }: Token): boolean {
  return content.trimStart().startsWith("<!--");
}

/** Gives each block the one that introduces it. */
class Outline {
  readonly blocks: Block[] = [];
  private readonly headings: Block[] = [];
  /** The text under the heading, and then each open list item. */
  private levels: { form?: Block["form"]; above?: Block; leadIn?: Block; header?: Block }[] = [{}];

  add(block: Block): void {
    this.blocks.push(block);
    const here = this.levels.at(-1) ?? {};
    if (block.level !== undefined) {
      while ((this.headings.at(-1)?.level ?? 0) >= block.level) this.headings.pop();
      block.parent = this.headings.at(-1);
      this.headings.push(block);
      this.levels = [{ above: block }];
    } else if (block.form === "paragraph" || block.form === "heading") {
      Object.assign(block, { parent: here.above, form: here.form ?? block.form });
      // An item's first paragraph introduces the rest of the item.
      if (here.form) Object.assign(here, { form: undefined, above: block });
      here.leadIn = block;
    } else {
      block.parent = (block.form === "row" ? here.header : here.leadIn) ?? here.above;
      if (block.form === "header") here.header = block;
      if (block.form === "code" && here.leadIn !== here.above) here.leadIn = undefined;
    }
  }

  enterItem(form: "item" | "step"): void {
    const { leadIn, above } = this.levels.at(-1) ?? {};
    this.levels.push({ form, above: leadIn ?? above });
  }

  leaveItem(): void {
    this.levels.pop();
  }
}

/** A block that Markdown reads as plain text would be dropped without a word. */
function refuseBuriedBlock(token: Token, file: string, line: number): void {
  if (!/belay/i.test(token.content)) return;
  const offset = token.content.split("\n").findIndex((text) => BELAY_FENCE.test(text));
  const isExample = token.type === "fence" && token.markup !== "```";
  if (offset === -1 || isExample || isComment(token)) return;
  throw mistake(
    { file, line: line + offset + (token.type === "fence" ? 1 : 0) },
    "Markdown reads this belay block as part of what comes before it. " +
      "Close any open code block, leave a blank line above it, and do not indent it.",
  );
}
