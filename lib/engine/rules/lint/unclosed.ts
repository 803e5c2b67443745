import type { Problem, Subject } from "./types";

const FENCE = /^[\s>]*(```|~~~)/;

/** A code block that is never closed takes the rest of the file with it, and every rule there. */
export function checkUnclosed({ file, text, passages }: Subject): Problem[] {
  const last = passages.at(-1);
  if (last?.form !== "code") return [];
  const lines = text.split("\n");
  const isClosed = last.endLine > last.line && FENCE.test(lines[last.endLine - 1] ?? "");
  if (isClosed || !FENCE.test(lines[last.line - 1] ?? "")) return [];
  const message = "This code block is never closed, so no rule below it is read.";
  return [{ check: "unclosed-block", file, line: last.line, message, fix: "End it with ```." }];
}
