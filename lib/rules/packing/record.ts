import type { CountTokens } from "@/lib/text/tokens";
import type { Passage, RuleSet, Section } from "../types";
import type { Core, Part } from "./core";
import type { Filled } from "./fill";

/** What became of a section. */
export interface PackedSection extends Pick<
  Section,
  "id" | "tag" | "title" | "file" | "startLine" | "endLine"
> {
  /** It holds a critical rule, so no prompt goes without that part of it. */
  critical: boolean;
  form: "full" | "condensed" | "left_out";
  /**
   * Why it is not there in full. `risk`: the task's risk calls for less. `muted`: the team has
   * switched an example off. Only `did_not_fit` is a loss that nobody chose.
   */
  why?: "not_relevant" | "risk" | "muted" | "did_not_fit";
  /** Tokens from the start of the text; null if it was left out. */
  offset: number | null;
  /** Those that it takes at that place, or all that it has if it was left out. */
  tokens: number;
}

interface Packed {
  rules: RuleSet;
  core: Core;
  /** The passages that the core holds. */
  sent: Set<Passage>;
  body: Filled[];
  parts: Part[];
  countTokens: CountTokens;
}

export function recordSections(packed: Packed): PackedSection[] {
  const { rules, core, sent, countTokens } = packed;
  const places = placesOf(packed);
  const critical = new Set(core.critical.map(({ section }) => section));
  const shed = new Set(core.extras.flatMap((it) => (sent.has(it.passage) ? [] : it.section)));
  const filled = new Map(packed.body.map((it) => [it.section, it]));

  function whyOf(section: Section): PackedSection["why"] {
    if (filled.has(section)) return filled.get(section)?.why;
    if (shed.has(section)) return "did_not_fit";
    const isAllInCore = section.passages.every((it) => it.form === "heading" || sent.has(it));
    return places.has(section) && isAllInCore ? undefined : "not_relevant";
  }

  const records = rules.sections.map((section): PackedSection => {
    const { id, tag, title, file, startLine, endLine } = section;
    const place = places.get(section);
    // A heading with nothing of its own below it has nothing to send.
    const why = whyOf(section) ?? (place ? undefined : "not_relevant");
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
