export const MASK = "[masked]";
/** Stands for each character of a secret that is already found, while the search goes on. */
export const HIDDEN = "\uFFFC";

/** A stretch of a string, from `start` up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

/** In order, with those that touch or overlap joined. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

/** The spans must be in order and apart, as `mergeSpans` leaves them. */
export function replaceSpans(
  text: string,
  spans: Span[],
  replacement: (span: Span) => string = () => MASK,
): string {
  let result = "";
  let position = 0;
  for (const span of spans) {
    result += text.slice(position, span.start) + replacement(span);
    position = span.end;
  }
  return result + text.slice(position);
}

/** Where the group `value` matched. The pattern must be global and end with that group. */
export function valueSpans(
  text: string,
  pattern: RegExp,
  accept: (value: string, groups: Record<string, string | undefined>) => boolean = () => true,
): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(pattern)) {
    const value = match.groups?.value;
    const end = match.index + match[0].length;
    if (value && accept(value, match.groups ?? {})) spans.push({ start: end - value.length, end });
  }
  return spans;
}
