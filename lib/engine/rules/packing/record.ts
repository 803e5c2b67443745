import { type CountTokens, formatNumber } from "@/lib/base";
import type { Section } from "../types";
import type { Core, Part } from "./core";
import type { Filled } from "./fill";

const MOST_NAMED = 30;

/** What became of a section. */
export interface PackedSection extends Pick<
  Section,
  "id" | "tag" | "title" | "file" | "startLine" | "endLine"
> {
  /** It holds a critical rule, so no prompt goes without that part of it. */
  critical: boolean;
  form: "full" | "condensed" | "left_out";
  /**
   * Why it is not there in full. `muted`: the team has switched an example off. `empty`: it has
   * nothing to send, as a heading over other sections. Only layouts that an earlier release stored
   * have `not_relevant` and `risk`, for what it left out or condensed with room to spare.
   */
  why?: "did_not_fit" | "muted" | "empty" | "not_relevant" | "risk";
  /** Tokens from the start of the text; null if it was left out. */
  offset: number | null;
  /** Those that it takes at that place, or all that it has if it was left out. */
  tokens: number;
}

interface Packed {
  core: Core;
  /** Every section, most needed first. */
  body: Filled[];
  parts: Part[];
  countTokens: CountTokens;
}

export function recordSections(packed: Packed): PackedSection[] {
  const { core, body, countTokens } = packed;
  const places = placesOf(packed);
  const critical = new Set(core.critical.map(({ section }) => section));

  const records = body.map(({ section, why: cause }): PackedSection => {
    const { id, tag, title, file, startLine, endLine } = section;
    const place = places.get(section);
    const why = cause ?? (place ? undefined : "empty");
    return {
      ...{ id, tag, title, file, startLine, endLine, why },
      critical: critical.has(section),
      form: place ? (why ? "condensed" : "full") : "left_out",
      ...(place ?? { offset: null, tokens: countTokens(section.text) }),
    };
  });
  const last = Number.MAX_SAFE_INTEGER;
  return records.sort((a, b) => (a.offset ?? last) - (b.offset ?? last));
}

/** A section that is both in the core and after it has the later place. */
function placesOf({
  parts,
  countTokens,
}: Packed): Map<Section, { offset: number; tokens: number }> {
  const places = new Map<Section, { offset: number; tokens: number }>();
  let offset = 0;
  for (const { section, text } of parts) {
    const tokens = countTokens(text);
    if (section) places.set(section, { offset, tokens });
    offset += tokens;
  }
  return places;
}

/** For a warning, which must not itself fill a page or an agent's window. The record has them all. */
export function nameSome(titles: string[]): string[] {
  const more = titles.length - MOST_NAMED;
  return more > 0 ? [...titles.slice(0, MOST_NAMED), `and ${formatNumber(more)} more`] : titles;
}
