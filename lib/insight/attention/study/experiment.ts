// One model's part of the study: how it is built to attend, what it recalls, and what it condenses.
import type { RuleSet } from "@/lib/engine/rules";
import type { Experiment, Instrument } from "../method/types";
import { windowFor } from "../position/experiment";
import type { Study } from "../results";
import { condensingExperiment } from "./condensing";
import { LENGTHS } from "./planted";
import { recallExperiment } from "./recall";

/** The same for a short study, whose replies then serve a longer one. */
export const STUDY_WINDOW = windowFor(Math.max(...LENGTHS));

/** The rules are masked. */
export function studyExperiment(
  instrument: Instrument,
  rules: RuleSet,
  longest: number,
): Experiment<Study> {
  const recall = recallExperiment(instrument, rules, longest);
  const condensing = condensingExperiment(instrument.model, rules);
  return {
    calls: [...recall.calls, ...condensing.calls],
    read: async (replies) => ({
      attention: instrument.model.attention,
      lengths: await recall.read(replies),
      condensing: await condensing.read(replies),
    }),
  };
}
