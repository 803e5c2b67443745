// The two edits that settle a passage. Each gives the file's new text.
import { BelayError } from "@/lib/errors";
import { DAY_MS } from "@/lib/time";
import { applyEdits } from "../assistant/edits";
import { toStatement } from "../describe";
import { isAllowance, isRestriction, unsettledIn } from "../kinds";
import { parseRules } from "../parse";
import { isLeadIn } from "../passages";
import { commandsOf, pathsOf } from "../prose/literals";
import { parseSize } from "../quantities";
import { REMARK_MARK } from "../remarks";
import type { Constraint, Passage, SourceFile } from "../types";
import type { OpenPassage } from "./open-passages";

/** What starts a line before its words: indentation, quotation marks and a bullet. */
export const LINE_START = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?/;
const SIZE = /\d[\d.,]*\s?[kmgt]i?b/i;
const DAYS = /(\d+)[\s-]?(?:days?|tage?n?|jours?|d[ií]as?|giorni|dagen|дн|[天日일])/i;

export function withRemark(text: string, { form, line, endLine }: Passage): string {
  const lines = text.split(/\r\n?|\n/);
  // A heading may be underlined, and a code block ends with its fence.
  if (form === "code")
    return applyEdits(text, [
      { line: endLine + 1, endLine, lines: [indentOf(lines[line - 1]) + REMARK_MARK] },
    ]);
  const at = form === "heading" || form === "header" ? line : endLine;
  const end =
    form === "row" || form === "header"
      ? /\s*(?<!\\)\|\s*$|\s*$/
      : form === "heading"
        ? /\s+#+\s*$|\s*$/
        : /\s*$/;
  const marked = (lines[at - 1] ?? "")
    .replace(/^\ufeff/, "")
    .replace(end, (it) => ` ${REMARK_MARK}${it}`);
  return applyEdits(text, [{ line: at, endLine: at, lines: [marked] }]);
}

/** Puts a block below the passage, and below any table, list or code that it belongs with. */
export function withBlock(
  text: string,
  passage: Passage,
  passages: Passage[],
  statements: string,
): string {
  const lines = text.split(/\r\n?|\n/);
  const top = passage.form === "row" ? (passage.parent ?? passage) : passage;
  const isBelow = ({ parent }: Passage): boolean => !!parent && (parent === top || isBelow(parent));
  const isFinished = top.form === "heading" || (top.form === "paragraph" && !isLeadIn(top));
  const own = isFinished ? [] : passages.filter(isBelow);
  const { endLine } = own.at(-1) ?? passage;
  const indent = indentOf(lines[top.line - 1]);
  const isFollowed = indent === "" && (lines[endLine] ?? "").trim() !== "";
  const block = [
    "",
    "```belay",
    ...statements.trim().split(/\r?\n/),
    "```",
    ...(isFollowed ? [""] : []),
  ];
  return applyEdits(text, [
    { line: endLine + 1, endLine, lines: block.map((it) => (indent + it).trimEnd()) },
  ]);
}

/**
 * The text with the statements below the passage. Where Belay cannot tell that they say all that
 * the passage says, it is marked too: whoever wrote them has read it.
 */
export async function withStatements(
  { file, text }: SourceFile,
  { passage }: OpenPassage,
  written: string,
  passagesOf: (text: string) => Promise<Passage[]>,
): Promise<string> {
  const statements = /^\s*-/.test(written)
    ? written
    : `- ${written.trim().replace(/\s*\n\s*/g, "\n  ")}`;
  if (/```|~~~/.test(statements))
    throw new BelayError("invalid", "Write the statements alone, with no fence around them.");
  const added = parseRules(`\`\`\`belay\n${statements}\n\`\`\``, file).constraints;
  if (!added.some(isRestriction) || added.some(isAllowance)) {
    const fix = 'Write a limit, such as "- protect: /var/db", or mark the passage as a remark.';
    throw new BelayError(
      "invalid",
      `A passage is settled by what it holds back, and not by a permission. ${fix}`,
    );
  }
  const isSame = (it: Passage): boolean => it.file === file && it.line === passage.line;
  const before = await passagesOf(text);
  const stated = withBlock(text, before.find(isSame) ?? passage, before, statements);
  const after = (await passagesOf(stated)).find(isSame);
  return after && unsettledIn([after]).length > 0 ? withRemark(stated, after) : stated;
}

/** A start for a person to correct: the strictest statement that fits each name and the figures. */
export function draftStatements({ names, text, file, line }: OpenPassage): string {
  const maxBytes = parseSize(SIZE.exec(text)?.[0] ?? "");
  const ageMs = Number(DAYS.exec(text)?.[1]) * DAY_MS;
  const drafts = names.flatMap((name): Constraint[] => {
    const commands = commandsOf(name, false);
    if (commands.length > 0)
      return commands.map((command) => ({ kind: "confirm", command, file, line }));
    return pathsOf(name, file).map((path) => {
      if (maxBytes) return { kind: "limit", path, maxBytes, file, line };
      return ageMs
        ? { kind: "keep_newer", path, ageMs, file, line }
        : { kind: "protect", path, file, line };
    });
  });
  return drafts.map(toStatement).join("\n");
}

function indentOf(line: string = ""): string {
  return (LINE_START.exec(line.replace(/^\ufeff/, ""))?.[0] ?? "").replace(/[^\s>]/g, " ");
}
