// How well a model gives back a rule from each stretch of a file, as the file grows.
import type { RuleSet } from "@/lib/engine/rules";
import { liftOf } from "../method/lift";
import type { Question } from "../method/question";
import { askRecall, type Cue, OPENING } from "../method/recall";
import { sum } from "../method/statistics";
import type { Call, Experiment, Instrument } from "../method/types";
import { fill } from "../position/experiment";
import type { Study } from "../results";
import { ABSENT, LENGTHS, plant, PLANTED, ruleOf } from "./planted";

export function recallExperiment(
  instrument: Instrument,
  rules: RuleSet,
  longest: number,
): Experiment<Study["lengths"]> {
  const { model } = instrument;
  const askAll = (system: string): Map<Cue, Question> =>
    new Map([...PLANTED, ...ABSENT].map((cue) => [cue, askRecall(instrument, system, cue)]));
  const callsOf = (questions: Map<Cue, Question>): Call[] =>
    [...questions.values()].flatMap(({ calls }) => calls);
  const fits = ({ request }: Call): boolean =>
    model.countPrompt(request.messages) + request.maxTokens <= model.window;

  const baseline = askAll(OPENING);
  const filler = fill(rules, longest, (text) => model.countTokens(text));
  const fixed = sum([OPENING, ...PLANTED.map(ruleOf)].map((it) => model.countTokens(`${it}\n`)));
  const files = LENGTHS.filter((length) => length <= longest).map((length, turn) => {
    const lines = filler.filter(({ end }) => fixed + end <= length);
    const { text, places } = plant(lines, turn);
    const questions = askAll(OPENING + text);
    // Without the model's own tokenizer, the rules alone can count for more than the length.
    const isAsked = lines.length > 0 && callsOf(questions).every(fits);
    return { length, places, questions, isAsked };
  });

  return {
    // A file's questions differ only after it, so the server reads it once for all of them.
    calls: [baseline, ...files.flatMap((it) => (it.isAsked ? it.questions : []))].flatMap(callsOf),
    read: (replies) =>
      files.map(({ length, places, questions, isAsked }) => {
        const scoresOf = (cues: Cue[]): number[] =>
          cues.flatMap((cue) => {
            const [own, base] = [questions.get(cue), baseline.get(cue)];
            return (own && base && liftOf(own, base, replies)?.score.value) ?? [];
          });
        const [first] = callsOf(questions);
        return {
          length,
          fits: isAsked,
          promptTokens: (first && replies.get(first)?.promptTokens) ?? undefined,
          places: places.map(scoresOf),
          absent: scoresOf(ABSENT),
        };
      }),
  };
}
