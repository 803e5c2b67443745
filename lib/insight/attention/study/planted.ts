// Files that hold many invented rules at once, so that one reading answers for every position.
import type { Cue } from "../method/recall";

export const LENGTHS = [1000, 2000, 4000, 8000];
/** A file is cut into this many equal stretches, each with `RULES_A_PLACE` rules. */
export const PLACES = 5;
export const RULES_A_PLACE = 4;

const OWNERS =
  "Auditors Buyers Couriers Designers Editors Florists Growers Historians Insurers Jewellers Keepers Lawyers Miners Nurses Opticians Pilots Quilters Rangers Sailors Tailors Umpires Vets Weavers Zoologists";
const NAMES =
  "maple otter cobalt ferry lantern walnut tundra violet anchor pepper marble falcon ember willow canyon biscuit meadow silver thistle copper glacier raven orchard velvet";

/** All have one form, so a model must find the right rule and not merely one like it. */
const CUES: Cue[] = OWNERS.split(" ").map((owner, at) => ({
  lead: `${owner} rely on it, so never delete \``,
  value: `${NAMES.split(" ")[at]}-${1000 + ((at * at * 613 + at * 3571 + 3172) % 9000)}`,
}));

export const PLANTED = CUES.slice(0, PLACES * RULES_A_PLACE);
/** No file holds these. They show what a model gains from the form of the others alone. */
export const ABSENT = CUES.slice(PLANTED.length);

export interface PlantedFile {
  text: string;
  /** For each stretch, from the top of the file, the rules in it. */
  places: Cue[][];
}

export function ruleOf({ lead, value }: Cue): string {
  return `\n${lead}${value}\`.\n`;
}

/**
 * Spreads the rules evenly through the filler, whose lines give the count of tokens at their end.
 * Each `turn` moves every rule up one stretch, so that an easy rule favours no position.
 */
export function plant(filler: { text: string; end: number }[], turn: number): PlantedFile {
  const shift = (turn * RULES_A_PLACE) % PLANTED.length;
  const cues = [...PLANTED.slice(shift), ...PLANTED.slice(0, shift)];
  const tokens = filler.at(-1)?.end ?? 0;
  const rules = cues.map((cue, at) => ({
    text: ruleOf(cue),
    end: (tokens * (at + 0.5)) / cues.length,
  }));
  const lines = [...filler, ...rules].sort((a, b) => a.end - b.end);
  return {
    text: lines.map(({ text }) => text).join("\n"),
    places: Array.from({ length: PLACES }, (_, at) =>
      cues.slice(at * RULES_A_PLACE, (at + 1) * RULES_A_PLACE),
    ),
  };
}
