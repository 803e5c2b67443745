import type { Span } from "./spans";

const BEGIN = /-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** A key on one line, as JSON and environment files hold it. */
const INLINE_BODY = /^(?:[A-Za-z0-9+/= \uFFFC]|\\[nr])+/;
const ARMOUR_FIELD = /(?:Proc-Type|DEK-Info|Version|Comment): /;
/** Whatever precedes it may be a line number, a file name or a log prefix. */
const LAST_WORD = /(?<![A-Za-z0-9+/=\uFFFC])[A-Za-z0-9+/=\uFFFC]+$/;

/**
 * The bodies of PEM private keys, a span for each line. A key ends at the first line that cannot
 * be part of one, so a missing END line neither leaks it nor hides the text that follows.
 */
export function privateKeySpans(text: string): Span[] {
  if (!text.includes("PRIVATE KEY")) return [];
  const spans: Span[] = [];
  const lines = text.split("\n");
  let offset = 0;
  let inKey = false;
  for (const [index, fullLine] of lines.entries()) {
    const line = fullLine.trimEnd();
    if (inKey && line !== "" && !ARMOUR_FIELD.test(line)) {
      const body = bodyOf(line, lines[index + 1]?.includes("-----END ") ?? false);
      if (body)
        spans.push({ start: offset + line.length - body.length, end: offset + line.length });
      else inKey = false;
    }
    const lastEnd = line.lastIndexOf("-----END ");
    for (const header of line.matchAll(BEGIN)) {
      const start = header.index + header[0].length;
      const body = INLINE_BODY.exec(line.slice(start))?.[0] ?? "";
      if (/[A-Za-z0-9+/]{16}/.test(body)) {
        spans.push({ start: offset + start, end: offset + start + body.length });
      }
      inKey = start > lastEnd;
    }
    offset += fullLine.length + 1;
  }
  return spans;
}

function bodyOf(line: string, isLast: boolean): string | undefined {
  const word = LAST_WORD.exec(line)?.[0];
  if (word === undefined) return undefined;
  const looksEncoded = word.length >= 16 && /[A-Z]/.test(word);
  const alone = word === line.trimStart();
  return isLast || alone || looksEncoded || /[=\uFFFC]/.test(word) ? word : undefined;
}
