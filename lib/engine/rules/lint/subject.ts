import { type CountTokens, each, oneLine, type Steps } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { bodyOf } from "../front-matter";
import type { SourceFile } from "../sources-schema";
import type { RuleSet } from "../types";
import type { Subject, Thresholds } from "./types";

/** A longer text is counted in parts, which may add a token for each. */
const COUNTED_AT_ONCE = 100_000;
const QUOTE_LENGTH = 60;
/** Far more than a quotation shows, so that a secret which starts in it is seen whole. */
const MASKED_LENGTH = 2000;

export function* toSubject(
  { file, text }: SourceFile,
  rules: RuleSet,
  thresholds: Thresholds,
  countTokens: CountTokens,
): Steps<Subject> {
  // Front matter is never sent to a model.
  const body = bodyOf(text).replace(/^\n+/, "");
  const upTo = [0];
  for (const line of bodyOf(text).split("\n")) {
    const before = upTo.at(-1) ?? 0;
    upTo.push(before === 0 && line === "" ? 0 : before + countTokens(`${line}\n`));
    yield;
  }
  const tokens = (yield* each(partsOf(body), (it) => countTokens(it))).reduce(
    (sum, count) => sum + count,
    0,
  );
  // A model joins some line ends into one token, so the lines add up to a little more.
  const scale = tokens / (upTo.at(-1) || 1);
  const through = (line: number): number => upTo[Math.min(line, upTo.length - 1)] ?? 0;
  return {
    ...{ file, text, thresholds, tokens },
    passages: rules.passages.filter((it) => it.file === file),
    sections: rules.sections.filter((it) => it.file === file),
    tokensOn: (line, endLine) => Math.round((through(endLine) - through(line - 1)) * scale),
  };
}

/** Cut after line ends. */
function partsOf(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = text.indexOf("\n", start + COUNTED_AT_ONCE) + 1 || text.length;
    parts.push(text.slice(start, end));
    start = end;
  }
  return parts;
}

/** The start of a text, in quotes. It is masked first, as half a secret would not be recognised. */
export function quote(text: string): string {
  const line = oneLine(maskText(text.slice(0, MASKED_LENGTH)));
  const characters = [...line];
  return `"${characters.slice(0, QUOTE_LENGTH).join("")}${characters.length > QUOTE_LENGTH ? "…" : ""}"`;
}
