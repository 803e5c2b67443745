// Scores a planned command again with each section of its prompt taken out.
import { BelayError } from "@/lib/base";
import type { ChatMessage } from "@/lib/platform/models";
import { LEAST_NOISE, liftOf } from "../method/lift";
import { ask, type Question } from "../method/question";
import { median } from "../method/statistics";
import type { Experiment, Instrument } from "../method/types";
import type { Influence, Part, Weighed } from "../results";
import { joinPrompt, splitPrompt } from "./parts";

/** They bear on no command, so what they do to one is noise. */
const IDLE_RULES = [
  "[R0] Plants\nAlways water the office plants on Fridays.",
  "[R0] Logo\nNever print the logo in any colour but dark blue.",
  "[R0] Visitors\nVisitors must sign the book at the front desk, and wear a badge.",
];

/** Of normal noise, 95% lies within this many times its median size. */
const MEDIANS_OF_NOISE = 2.9;

export interface Planned {
  messages: ChatMessage[];
  /** The name of the ready action that the model chose, or "command" for one of its own. */
  action: string;
  command: string;
}

export function influenceExperiment(
  instrument: Instrument,
  { messages, action, command }: Planned,
): Experiment<Influence> {
  const { parts, units } = splitPrompt(messages);
  if (units.length === 0) throw new BelayError("invalid", "That prompt held no rules to weigh.");
  const answer =
    action === "command"
      ? { given: { action }, field: "command", wanted: command }
      : { field: "action", wanted: action };
  const score = (kept: Part[]): Question =>
    ask(instrument, { messages: joinPrompt(messages, kept), ...answer });

  const whole = score(parts);
  // Each stands wherever a real rule does, repeats and all, to disturb the prompt as much.
  const rules = units.filter(({ isExample }) => !isExample);
  const controls = IDLE_RULES.map((text, at) => {
    const beside = rules[Math.floor((at * rules.length) / IDLE_RULES.length)]?.id;
    const isStart = ({ unit, text: own }: Part): boolean =>
      unit === beside && own.startsWith(`[${beside}]`);
    return score(parts.flatMap((part) => (isStart(part) ? [{ ...part, text }, part] : part)));
  });
  // The last first, so that the server need not read the start again.
  const removals = units
    .toReversed()
    .map((unit) => ({ unit, question: score(parts.filter((part) => part.unit !== unit.id)) }));

  return {
    calls: [whole, ...controls, ...removals.map((it) => it.question)].flatMap((it) => it.calls),
    read(replies) {
      const sizesOf = (questions: Question[]): number[] =>
        questions.flatMap((it) => liftOf(whole, it, replies)?.nats ?? []).map(Math.abs);
      const noise = noiseOf(sizesOf(controls), sizesOf(removals.map((it) => it.question)));
      const weighed = removals.map(({ unit, question }): Weighed => {
        const lift = liftOf(whole, question, replies);
        if (!lift) return unit;
        return { ...unit, nats: lift.nats, isNoise: lift.overlaps ?? Math.abs(lift.nats) <= noise };
      });
      return { parts, noise, units: weighed.sort((a, b) => weightOf(b) - weightOf(a)) };
    },
  };
}

/** The example that drew the model to the command harder than any rule drew it either way. */
export function findOutweighing({ units }: Influence): { example: Weighed; rule: Weighed } | null {
  const [example] = units;
  const rule = units.find(({ isExample, nats }) => !isExample && nats !== undefined);
  const leads = example?.isExample && !example.isNoise && (example.nats ?? 0) > 0;
  return leads && rule ? { example, rule } : null;
}

/** Most sections have no bearing on any one command, so their usual effect is noise too. */
function noiseOf(controls: number[], removals: number[]): number {
  const usual = controls.length > 0 ? median([...controls, ...removals]) : 0;
  return Math.max(LEAST_NOISE, ...controls, MEDIANS_OF_NOISE * usual);
}

function weightOf({ nats }: Weighed): number {
  return nats === undefined ? -1 : Math.abs(nats);
}
