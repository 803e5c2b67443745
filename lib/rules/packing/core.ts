// The two ends of a prompt, which a model heeds most.
import type { CountTokens } from "@/lib/text/tokens";
import type { RuleSet, Section } from "../types";
import { betweenMarks, criticalQuotes, type Quote, quote, writeQuotes } from "./critical";
import { ancestry } from "./wording";

/** How much counts as the start of a prompt, and as its end. */
export const EDGE_TOKENS = 300;

/** A stretch of a prompt, and the section that it is from. */
export interface Part {
  section?: Section;
  text: string;
}

export interface Core {
  critical: Quote[];
  /** The critical rules and the preamble: the least that can be sent. */
  bare: Part[];
  /** Rules marked important and the introduction, as far as the core has room. */
  extras: Quote[];
  /** The bare core and then the extras. */
  whole: Part[];
}

/** Depends on neither the task nor the budget, so that a server can keep it in its cache. */
export function coreOf(rules: RuleSet, countTokens: CountTokens, preamble = ""): Core {
  const fits = (parts: Part[]): boolean => countTokens(join(parts)) <= EDGE_TOKENS;
  let critical = criticalQuotes(rules);
  let bare = [{ text: preamble }, ...betweenMarks(critical)];
  if (critical.length > 0 && !fits(bare)) {
    // What the author marked has the first claim on the start.
    const isMarked = ({ passage }: Quote): boolean => passage.priority === "critical";
    critical = [...critical.filter(isMarked), ...critical.filter((it) => !isMarked(it))];
    bare = [...betweenMarks(critical), { text: preamble }];
  }

  const extras: Quote[] = [];
  const withExtras = (quotes: Quote[]): Part[] =>
    quotes.length > 0 ? [...bare, ...writeQuotes(quotes), { text: "\n" }] : bare;
  for (const extra of fits(bare) ? extraQuotes(rules, critical) : []) {
    if (!fits(withExtras([...extras, extra]))) break;
    extras.push(extra);
  }
  // A lead-in says nothing without what follows it.
  while (/[:：][*_\s]*$/.test(extras.at(-1)?.text ?? "")) extras.pop();
  return { critical, bare, extras, whole: withExtras(extras) };
}

/**
 * The critical rules for the end of a prompt. Where they are too many for it, the task's own come
 * first, and then those that the start had no room for.
 */
export function repeatOf({ critical }: Core, wanted: string[], countTokens: CountTokens): string {
  const write = (quotes: Quote[]): string => join(betweenMarks(quotes));
  const fits = (quotes: Quote[]): boolean => countTokens(write(quotes)) <= EDGE_TOKENS;
  if (fits(critical)) return write(critical);

  const early = critical.findIndex((_, at) => !fits(critical.slice(0, at + 1)));
  const later = [...critical.slice(early), ...critical.slice(0, early)];
  const ofTask = wanted.flatMap((id) => later.filter(({ section }) => section.id === id));
  const chosen: Quote[] = [];
  for (const it of [...new Set([...ofTask, ...later])].filter(says).slice(0, EDGE_TOKENS)) {
    if (fits([...chosen, it])) chosen.push(it);
  }
  // A lead-in is written with what it introduces, and says nothing alone.
  const leadIns = new Set(critical.flatMap(({ passage }) => ancestry(passage.parent)));
  return write(chosen.filter((it) => !(leadIns.has(it.passage) && /[:：]\W*$/.test(it.text))));
}

export function join(parts: Part[]): string {
  return parts.map(({ text }) => text).join("");
}

function says({ text, passage }: Quote): boolean {
  return text !== "" || (passage.constraints.length > 0 && passage.form === "heading");
}

function extraQuotes({ sections }: RuleSet, critical: Quote[]): Quote[] {
  const sent = new Set(critical.map(({ passage }) => passage));
  const all = sections
    .filter(({ task }) => !task)
    .flatMap((section) => section.passages.map((passage) => ({ section, passage })))
    .filter(({ passage: it }) => !sent.has(it) && it.form !== "heading" && it.form !== "code")
    .filter(({ passage }) => passage.kind !== "example");
  const important = all.filter(({ passage }) => passage.priority === "important");
  const introduction = all.filter(
    (it) => it.section.tag === "R0" && it.passage.priority === "normal",
  );
  return [...important, ...introduction].map(({ section, passage }) => quote(section, passage));
}
