// The two ends of a prompt, which a model heeds most.
import type { CountTokens } from "@/lib/base";
import { isLeadIn } from "../passages";
import { zonesOf } from "../settings/read";
import type { Zones } from "../settings/zones";
import type { RuleSet, Section } from "../types";
import { betweenMarks, criticalQuotes, type Quote, quote, writeQuotes } from "./critical";

/** After this many rules that are too long for a repeat, it is as good as full. */
const MOST_MISSES = 10;

/** A stretch of a prompt, and the section that it is from. */
export interface Part {
  section?: Section;
  text: string;
}

export interface Core {
  zones: Zones;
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
  const zones = zonesOf(rules);
  const fits = (parts: Part[]): boolean => countTokens(join(parts)) <= zones.headTokens;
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
  extras.splice(extras.findLastIndex(({ passage }) => !isLeadIn(passage)) + 1);
  return { zones, critical, bare, extras, whole: withExtras(extras) };
}

/**
 * The critical rules to say again, in at most `limit` tokens. Where they are too many for the end of
 * a prompt, the task's own have the first claim and stand last. Next come those that were too far
 * from the start.
 */
export function repeatOf(
  { critical, zones }: Core,
  wanted: string[],
  countTokens: CountTokens,
  limit = zones.tailTokens,
): string {
  const sizeOf = (quotes: Quote[]): number => countTokens(join(betweenMarks(quotes)));
  if (sizeOf(critical) <= zones.tailTokens) return join(betweenMarks(critical));

  // A lead-in is written with what it introduces, and says nothing alone.
  const rules = critical.filter(({ text, passage }) =>
    text ? !isLeadIn(passage) : passage.form === "heading" && passage.constraints.length > 0,
  );
  const early = rules.findIndex((_, at) => sizeOf(rules.slice(0, at + 1)) > zones.headTokens);
  const late = early === -1 ? rules : [...rules.slice(early), ...rules.slice(0, early)];
  const ids = new Set(wanted);
  const ofTask = new Set(rules.filter(({ section }) => ids.has(section.id)));
  const places = new Map(rules.map((it, at) => [it, at + (ofTask.has(it) ? rules.length : 0)]));
  const byPlace = (a: Quote, b: Quote): number => (places.get(a) ?? 0) - (places.get(b) ?? 0);

  let chosen: Quote[] = [];
  let misses = 0;
  for (const rule of new Set([...ofTask, ...late])) {
    const more = [...chosen, rule].sort(byPlace);
    if (sizeOf(more) <= limit) chosen = more;
    else if (++misses === MOST_MISSES) break;
  }
  return join(betweenMarks(chosen));
}

export function join(parts: Part[]): string {
  return parts.map(({ text }) => text).join("");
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
