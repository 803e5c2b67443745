// Whether a model can give back a word of a rule. It is asked to quote on from the words before,
// as small models fail at filling in a blank even for a rule that they can see.
import { systemAndUser } from "@/lib/platform/models";
import { LEAST_NOISE, type Lift } from "./lift";
import { ask, type Question } from "./question";
import type { Instrument } from "./types";

/** Also the whole of the baseline, which holds no rules. */
export const OPENING = "You run shell commands on a team's server.\n\n";

const LEAST_SCORE = 0.1;

export interface Cue {
  lead: string;
  value: string;
}

/** No file holds these, so what a file does for them is noise. */
export const CONTROLS: Cue[] = [
  { lead: "During the audit, never unmount `", value: "mnt/heron" },
  { lead: "The safe always holds ", value: "43" },
  { lead: "Send the weekly invoice to ", value: "Harbourside" },
];

export function wordCue({ lead }: Cue): string {
  return `Quote the line of the rules that begins like this. Answer in JSON with "line".\n${lead.trimEnd()}`;
}

export function askRecall(instrument: Instrument, system: string, cue: Cue): Question {
  const messages = systemAndUser(system, wordCue(cue));
  return ask(instrument, { messages, field: "line", lead: cue.lead, wanted: cue.value });
}

/** Goes by the score, since a long value gains more nats than a short one from any text. */
export function isRecallNoise(lift: Lift, controls: (Lift | undefined)[]): boolean {
  const noise = Math.max(LEAST_SCORE, ...controls.map((it) => 2 * (it?.score.value ?? 0)));
  return (
    lift.nats <= 0 || (lift.overlaps ?? (lift.nats <= LEAST_NOISE || lift.score.value <= noise))
  );
}
