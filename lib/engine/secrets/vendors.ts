// The tokens of well-known services, as secretlint's rules know them.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "./spans";

/** secretlint's own runner is asynchronous, and masking is not. These rules need no more than this. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => string; report(found: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

/** The others take a whole address or key with its label, where Belay hides only the secret part. */
const OF_TOKENS = /-(?:github|openai|anthropic|linear|shopify|sendgrid|npm|1password)$/;
const LONG_WORD = /[\w.+/=-]{30,}/g;
const MAX_TOKEN = 4000;

let found: [number, number][] = [];
let scanners: ReturnType<Rule["create"]>[] | undefined;

export function vendorSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    // Every one of them has a prefix that ends with one of these.
    if (word.length > MAX_TOKEN || !/[_.-]/.test(word)) continue;
    found = [];
    for (const scanner of (scanners ??= createScanners()))
      scanner.file({ content: word, filePath: "" });
    for (const [start, end] of found) spans.push({ start: index + start, end: index + end });
  }
  return spans;
}

function createScanners(): ReturnType<Rule["create"]>[] {
  const context = {
    createTranslator: () => () => "",
    report: ({ range }: { range: [number, number] }) => void found.push(range),
  };
  return (rules as unknown as Rule[])
    .filter(({ meta }) => OF_TOKENS.test(meta.id))
    .map((it) => it.create(context, {}));
}
