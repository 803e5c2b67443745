// The two edits that settle a passage. Each gives the file's new text.
import { BelayError, DAY_MS, formatList, isLineError } from "@/lib/base";
import { applyEdits } from "../assistant/edits";
import { parseBlock } from "../block";
import { toStatement } from "../describe";
import { isAllowance, isRestriction, unsettledIn } from "../kinds";
import { isLeadIn } from "../passages";
import { commandsOf, pathsOf } from "../prose/literals";
import { parseSize } from "../quantities";
import { REMARK_MARK } from "../remarks";
import type { SourceFile } from "../sources-schema";
import type { Constraint, Passage } from "../types";
import { reachOf } from "./expressed";
import type { OpenPassage } from "./open-passages";

/** What starts a line before its words: indentation, quotation marks and a bullet. */
export const LINE_START = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?/;
const SIZE = /\d[\d.,]*\s?[kmgt]i?b/i;
const DAYS = /(\d+)[\s-]?(?:days?|tage?n?|jours?|d[ií]as?|giorni|dagen|дн|[天日일])/i;

export function withRemark(text: string, passage: Passage): string {
  const { form, line, endLine } = passage;
  const lines = text.split(/\r\n?|\n/);
  if (form === "code")
    return applyEdits(text, [
      {
        line: endLine + 1,
        endLine,
        lines: [indentOf(passage, lines) + REMARK_MARK],
      },
    ]);
  // A heading may be underlined.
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
  const indent = indentOf(top, lines);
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
 * The text with the statements below the passage. Belay may be unable to tell that they say all that
 * the passage says. If they are about all that it names, it is then marked too: their author has read it.
 */
export async function withStatements(
  { file, text }: SourceFile,
  { passage, names }: OpenPassage,
  written: string,
  passagesOf: (text: string) => Promise<Passage[]>,
): Promise<string> {
  const statements = /^\s*-/.test(written)
    ? written
    : `- ${written.trim().replace(/\s*\n\s*/g, "\n  ")}`;
  const added = compileLimits(statements, file);
  const unmet = names.filter((name) => !added.some((it) => reachOf(it, name, file)));
  if (unmet.length === names.length && names.length > 0)
    throw new BelayError(
      "invalid",
      `The statements are not about ${formatList(names)}. Check their spelling.`,
    );

  const isSame = (it: Passage): boolean => it.file === file && it.line === passage.line;
  const before = await passagesOf(text);
  const stated = withBlock(text, before.find(isSame) ?? passage, before, statements);
  const after = (await passagesOf(stated)).find(isSame);
  const needsMark = after && unmet.length === 0 && unsettledIn([after]).length > 0;
  return needsMark ? withRemark(stated, after) : stated;
}

function compileLimits(statements: string, file: string): Constraint[] {
  const refuse = (why: string): never => {
    throw new BelayError("invalid", why);
  };
  if (/```|~~~/.test(statements)) refuse("Write the statements alone, with no fence around them.");
  let added: Constraint[] = [];
  try {
    added = parseBlock(statements, { file, line: 0 });
  } catch (error) {
    if (!isLineError(error)) throw error;
    refuse(`In the statements, line ${error.at.line}: ${error.at.problem}`);
  }
  if (added.some(isRestriction) && !added.some(isAllowance)) return added;
  return refuse(
    'A permission cannot settle a passage. Say what it forbids, as in "- protect: /var/db". ' +
      "If it forbids nothing, mark it as a remark, and put the permission in a belay block.",
  );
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

/** What puts a new line beside the passage, in the same list item or quotation. */
function indentOf({ form, line, parent }: Passage, lines: string[]): string {
  const first = (lines[line - 1] ?? "").replace(/^\ufeff/, "");
  // Indented as far as a code block with no fence, the line would be a part of it.
  if (form === "code" && !/```|~~~/.test(first)) return parent ? indentOf(parent, lines) : "";
  return (LINE_START.exec(first)?.[0] ?? "").replace(/[^\s>]/g, " ");
}
