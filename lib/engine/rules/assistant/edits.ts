import type { Edit } from "./types";

/** Leaves every other line as it is, with its own line end. The edits must not overlap. */
export function applyEdits(text: string, edits: Edit[]): string {
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const isOpen = !/[\r\n]$/.test(text);
  const lines = (text.slice(mark.length) + (isOpen ? lineEnd : "")).split(/(?<=\n|\r(?!\n))/);

  const parts = [mark];
  let next = 1;
  for (const edit of edits.toSorted((a, b) => a.line - b.line || a.endLine - b.endLine)) {
    parts.push(lines.slice(next - 1, edit.line - 1).join(""));
    parts.push(edit.lines.map((line) => line + lineEnd).join(""));
    next = edit.endLine + 1;
  }
  const edited = parts.join("") + lines.slice(next - 1).join("");
  return isOpen ? edited.replace(/(?:\r\n?|\n)$/, "") : edited;
}
