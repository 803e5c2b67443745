import { forEachChild, parse, type SyntaxNode } from "unbash";
import { findSecrets } from "../find";
import { mergeSpans, replaceSpans, type Span } from "../spans";
import type { Slot } from "./slots";

/** The secrets in the comments of a script that parses. */
export function commentSlots(source: string): Slot[] {
  if (!source.includes("#")) return [];
  // The parser keeps no comments, so they are looked for in what lies between its words.
  const between = replaceSpans(source, wordSpans(source), ({ start, end }) =>
    "_".repeat(end - start),
  );
  // In a here-document, a line that starts with # is data.
  const [beforeDocuments = ""] = between.split("<<", 1);
  return [...beforeDocuments.matchAll(/(?<![^\s;&|])#[^\n]*/g)].flatMap(({ 0: text, index }) =>
    findSecrets(text, []).map(({ start, end }) => ({
      text: source.slice(index + start, index + end),
      origins: [{ start: index + start, end: index + end }],
      certain: false,
    })),
  );
}

function wordSpans(source: string): Span[] {
  const spans: Span[] = [];
  const queue: SyntaxNode[] = [parse(source)];
  for (const node of queue) {
    if (/^(?:Word|Assignment|Arithmetic)/.test(node.type)) {
      spans.push({ start: node.pos, end: node.end });
    } else forEachChild(node, (child) => void queue.push(child));
  }
  return mergeSpans(spans);
}
