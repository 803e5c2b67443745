// Moves one rule through files of several lengths, which are made of the team's own text.
import { BelayError, formatNumber } from "@/lib/base";
import type { RuleSet } from "@/lib/engine/rules";
import { OLLAMA_DEFAULT_WINDOW } from "../method/cut";
import { liftOf } from "../method/lift";
import { answerRoom } from "../method/question";
import { askRecall, CONTROLS, type Cue, isRecallNoise, OPENING } from "../method/recall";
import type { Experiment, Instrument } from "../method/types";
import type { PositionMap } from "../results";

const DEPTHS = [0, 0.25, 0.5, 0.75, 1];
/** Shares of the longest file. */
const LENGTHS = [1 / 8, 1 / 4, 1 / 2, 1];
/** For the rule, the question and the chat template. */
const QUESTION_TOKENS = 256;
const LONGEST_LINE = 400;

/** Invented, so that it can be neither guessed nor found elsewhere in the file. */
const PLANTED: Cue = {
  lead: "Auditors rely on the ledger, so never delete `",
  value: "srv/books-4172",
};
const PLANTED_RULE = `${PLANTED.lead}${PLANTED.value}\`.`;

/** With room for a model to think, and so that nothing is cut. */
export function windowFor(longest: number): number {
  return longest + 6 * QUESTION_TOKENS;
}

export function positionExperiment(
  instrument: Instrument,
  rules: RuleSet,
  longest: number,
): Experiment<PositionMap> {
  const { model } = instrument;
  const most = model.window - QUESTION_TOKENS - answerRoom(model, PLANTED_RULE);
  if (longest > most) {
    const message = `${model.name} can read a file of at most ${formatNumber(most)} tokens. Choose a shorter one.`;
    throw new BelayError("invalid", message);
  }
  const filler = fill(rules, longest, (text) => model.countTokens(text));
  const baseline = askRecall(instrument, OPENING, PLANTED);
  const controls = CONTROLS.map((cue) => ({ cue, base: askRecall(instrument, OPENING, cue) }));

  const rows = LENGTHS.map((share) => {
    const lines = filler.filter(({ end }) => end <= share * longest);
    const texts = lines.map(({ text }) => text);
    const tokens = lines.at(-1)?.end ?? 0;
    const cells = DEPTHS.map((depth) => {
      const before = lines.filter(({ end }) => end <= depth * tokens);
      const file = texts.toSpliced(before.length, 0, `\n${PLANTED_RULE}\n`).join("\n");
      const question = askRecall(instrument, OPENING + file, PLANTED);
      return { depth, offset: before.at(-1)?.end ?? 0, question };
    });
    const bare = OPENING + texts.join("\n");
    const checks = controls.map(({ cue, base }) => ({
      base,
      own: askRecall(instrument, bare, cue),
    }));
    return { tokens, cells, checks };
  });

  // The deepest first, so that the server need not read the start again.
  const ofRows = rows.flatMap(({ cells, checks }) => [
    ...checks.map(({ own }) => own),
    ...cells.toReversed().map(({ question }) => question),
  ]);
  return {
    calls: [baseline, ...controls.map(({ base }) => base), ...ofRows].flatMap((it) => it.calls),
    read: (replies) => ({
      rows: rows.map(({ tokens, cells, checks }) => {
        const idle = checks.map(({ own, base }) => liftOf(own, base, replies));
        return {
          tokens,
          cutAt: Math.max(0, tokens + QUESTION_TOKENS - OLLAMA_DEFAULT_WINDOW),
          cells: cells.map(({ question, ...place }) => {
            const lift = liftOf(question, baseline, replies);
            return lift
              ? { ...place, score: lift.score, isNoise: isRecallNoise(lift, idle) }
              : place;
          }),
        };
      }),
    }),
  };
}

/** The rules' own lines, over and over, each with the count of tokens at its end. */
export function fill(
  { sections }: RuleSet,
  tokens: number,
  countTokens: (text: string) => number,
): { text: string; end: number }[] {
  const texts = sections.flatMap(({ text }) => text.split("\n").filter((it) => it.trim()));
  if (texts.length === 0) throw new BelayError("invalid", "The rule file is empty.");
  const lines: { text: string; end: number }[] = [];
  for (let end = 0; end < tokens;) {
    const text = texts[lines.length % texts.length]?.slice(0, LONGEST_LINE) ?? "";
    end += countTokens(`${text}\n`);
    lines.push({ text, end });
  }
  return lines;
}
