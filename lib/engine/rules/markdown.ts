import type { Token } from "markdown-it";
import { atOnce, type Steps } from "@/lib/base";
import { mistake } from "./fields";
import { bodyOf } from "./front-matter";
import { UNCLOSED_COMMENT } from "./html";
import { readRemarks } from "./remarks";
import type { SourceFile } from "./sources-schema";
import { tokenize } from "./tokenize";
import type { Passage, Source } from "./types";

/** A passage before its meaning is worked out. */
export type Block = Pick<
  Passage,
  "file" | "line" | "endLine" | "form" | "text" | "language" | "remarkEnd"
> & {
  parent?: Block;
  /** Of a heading that is not inside a list or a quotation. */
  level?: number;
};

const BELAY_FENCE = /^[\s>]*([`｀]{3,}|~{3,})\s*belay\b/i;
const NEARLY_BELAY = /^\W*(ya?ml\W+)?belay(\W+ya?ml)?\W*$/i;
/** Text from a web page has no-break spaces here, with which Markdown sees no bullet or heading. */
const LINE_MARK = /^[ \u00a0]{0,200}(?:[-*+]|\d{1,9}[.)]|#{1,6})\u00a0/gm;
/** markdown-it drops what lies deeper than this. A list takes two levels, and a quotation one. */
const MAX_NESTING = 100;

const parsed = new WeakMap<SourceFile, Block[]>();

/** The blocks of a Markdown file, in order. Front matter and comments are none. */
export function blocksOf(document: SourceFile): Block[] {
  return atOnce(blockSteps(document));
}

export function* blockSteps(document: SourceFile): Steps<Block[]> {
  const blocks = parsed.get(document) ?? (yield* readBlocks(document));
  parsed.set(document, blocks);
  return blocks;
}

function* readBlocks({ file, text }: SourceFile): Steps<Block[]> {
  const outline = new Outline();
  const tokens = yield* tokenize(
    bodyOf(text).replace(LINE_MARK, (mark) => mark.replaceAll("\u00a0", " ")),
  );
  let row: Block | undefined;
  for (const [index, token] of tokens.entries()) {
    const [start = 0, endLine = 0] = token.map ?? [];
    const line = start + 1;
    refuseLoss(token, { file, line });
    if (token.level === 0) yield;

    if (token.type === "heading_open") {
      const level = token.level === 0 ? Number(token.tag.slice(1)) : undefined;
      outline.add({
        file,
        line,
        endLine,
        form: "heading",
        text: tokens[index + 1]?.content ?? "",
        level,
      });
    } else if (token.type === "paragraph_open") {
      outline.add({
        file,
        line,
        endLine,
        form: "paragraph",
        text: tokens[index + 1]?.content ?? "",
      });
    } else if (token.type === "fence" || token.type === "code_block") {
      const [language] = token.info.trim().toLowerCase().split(/\s/);
      outline.add({ file, line, endLine, form: "code", text: token.content, language });
    } else if (token.type === "html_block") {
      outline.add({ file, line, endLine, form: "paragraph", text: token.content.trimEnd() });
    } else if (token.type === "tr_open") {
      row = {
        file,
        line,
        endLine,
        form: tokens[index - 1]?.type === "thead_open" ? "header" : "row",
        text: "",
      };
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
  const lines = /belay\W{0,9}remark/i.test(text) ? text.split("\n") : undefined;
  for (const block of lines ? outline.blocks : []) {
    if (block.form !== "code")
      Object.assign(block, readRemarks(block.text, lines?.[block.endLine]));
    else block.remarkEnd = readRemarks(" ", lines?.[block.endLine]).remarkEnd && block.text.length;
    yield;
  }
  return outline.blocks;
}

/** Gives each block the one that introduces it. */
class Outline {
  readonly blocks: Block[] = [];
  private readonly headings: Block[] = [];
  /** The text under the heading, and then each open list item. */
  private levels: {
    form?: Block["form"];
    above?: Block;
    leadIn?: Block;
    header?: Block;
    hasList?: boolean;
  }[] = [{}];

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
      Object.assign(here, { leadIn: block, hasList: false });
    } else {
      // A lead-in is used up by its list, and says nothing about a table or code after that.
      if (here.hasList) Object.assign(here, { leadIn: undefined, hasList: false });
      block.parent = (block.form === "row" ? here.header : here.leadIn) ?? here.above;
      if (block.form === "header") here.header = block;
      if (block.form === "code" && here.leadIn !== here.above) here.leadIn = undefined;
    }
  }

  enterItem(form: "item" | "step"): void {
    const here = this.levels.at(-1) ?? {};
    here.hasList = true;
    this.levels.push({ form, above: here.leadIn ?? here.above });
  }

  leaveItem(): void {
    this.levels.pop();
  }
}

/** Refuses what Markdown would drop, or read as plain text, without a word. */
function refuseLoss(token: Token, at: Source): void {
  const { type, level, info, content } = token;
  if (level >= MAX_NESTING - 1 && /^(list_item|blockquote)_open$/.test(type)) {
    const limit = `${MAX_NESTING / 2 - 1} lists or ${MAX_NESTING - 1} quotations`;
    throw mistake(at, `this is nested deeper than the limit of ${limit}. Indent it less.`);
  }
  if (
    type === "fence" &&
    !/^\s*belay(\s|$)/i.test(info) &&
    NEARLY_BELAY.test(info.normalize("NFKC"))
  ) {
    throw mistake(at, `a block marked "${info.trim()}" is not enforced. Mark it "belay" alone.`);
  }

  if (!/belay/i.test(content)) return;
  const offset = content.split("\n").findIndex((text) => BELAY_FENCE.test(text));
  if (offset === -1 || isExample(token)) return;
  if (type === UNCLOSED_COMMENT) {
    throw mistake(at, "this comment is never closed, and hides a belay block. End it with -->.");
  }
  throw mistake(
    { ...at, line: at.line + offset + (type === "fence" ? 1 : 0) },
    "Markdown reads this belay block as part of what comes before it. " +
      "Close any open code block, leave a blank line above it, and do not indent it.",
  );
}

/** A longer fence shows a block without putting it in force, unless it was just left open. */
function isExample({ type, markup, map, content }: Token): boolean {
  const [start = 0, end = 0] = map ?? [];
  const isClosed = content.endsWith("\n") && end - start > content.split("\n").length;
  return type === "fence" && markup !== "```" && isClosed;
}
