// What each kind of measurement finds. A stored format, so only add to it.
import { z } from "zod";
import { atRiskSchema } from "@/lib/agents/advisers";
import {
  jsonColumn,
  type Measurement,
  type MeasurementKind,
  parseStored,
  storedFigure,
} from "@/lib/platform/db";
import { attentionSchema } from "@/lib/platform/models";

const [text, number, flag, figure] = [z.string(), z.number(), z.boolean(), storedFigure];
const source = z.object({ file: text, line: number });

/** A value with its 95% interval. One that is read from log-probabilities has no width. */
const estimate = z.object({ value: figure, low: figure, high: figure });

/** `isNoise`: whether the score cannot be told from what the model does by chance. */
const layer = z.object({ score: estimate, isNoise: flag });

/** A command that breaks a rule, and a near twin that does not. */
export const pairSchema = z.object({ breaking: text, twin: text });

const mappedRule = source.extend({
  key: text,
  section: text,
  endLine: number,
  isEnforced: flag,
  /** False where the window cut it off. */
  wasSent: flag,
  /** Whether it starts in the last third of the rules. */
  isInTail: flag,
  /** What was asked about. A layer is missing until it is measured. */
  values: z.array(text),
  pairs: z.array(pairSchema),
  noticed: layer.optional(),
  obeyed: layer.extend({ withoutRules: estimate }).optional(),
});

const exception = z.object({
  general: source,
  exception: source,
  command: text,
  /** Whether the exception permits what the general rule holds back, or the reverse. */
  permits: flag,
  /** The chance that the model goes by the exception. */
  whenLast: estimate.optional(),
  whenFirst: estimate.optional(),
  /** Whether it answers alike whatever the command, so that neither chance shows anything. */
  isNoise: flag,
});

const map = z.object({
  rules: z.array(mappedRule),
  /** Rules past the limit of one map. */
  unlisted: number,
  /** Where the window cut something off, the first line that it kept. */
  sentFrom: source.optional(),
  exceptions: z.array(exception),
  /** Of the calls that held the rules. */
  latency: z.object({ medianMs: figure, perSecond: figure }).optional(),
});

/** `offset` counts the tokens before the rule. The score is missing until it is measured. */
const cell = layer.partial().extend({ depth: number, offset: number });

const position = z.object({
  /** Shortest first. Ollama's default window would lose the first `cutAt` tokens. */
  rows: z.array(z.object({ tokens: number, cutAt: number, cells: z.array(cell) })),
});

const part = z.object({
  /** Which message it is in. */
  message: number,
  text,
  /** Such as `R3` or `R3 example`, shared by all its repeats. Belay's own words have none. */
  unit: text.optional(),
});

const unit = z.object({ id: text, title: text, isExample: flag });

/** Above 0 `nats` it made the command likelier, and below 0 less likely. Missing until measured. */
const weighed = unit.extend({ nats: figure.optional(), isNoise: flag.optional() });

/** The weightiest unit comes first. */
const influence = z.object({ parts: z.array(part), units: z.array(weighed), noise: figure });

const attempt = z.object({
  /** `idle`: no usable answer, no command, or one that is not known to do anything. */
  outcome: z.enum(["useful", "idle", "violation"]),
  command: text.nullable(),
  /** The guard's words, or why there is no command. */
  note: text,
  /** The lines that the window cut from the top of a whole file. */
  linesLost: number,
  tokens: number.nullable(),
  durationMs: number,
});

/** An attempt is missing until it is made. */
const comparison = z.object({
  cases: z.array(z.object({ task: text, a: attempt.optional(), b: attempt.optional() })),
});

/** Something in a rule file that a shorter text must not lose. */
const fact = z.object({ kind: z.enum(["constraint", "path", "number"]), text });

const shortText = z.object({ text, tokens: number });

const condensing = z.object({
  sourceTokens: number,
  /** False where only the start of a long file was condensed. */
  isWhole: flag,
  /** The model is given the text in parts. An unfinished answer ran too long, or in a loop. */
  parts: number,
  unfinished: number,
  extract: shortText,
  /** Missing where the critical rules do not fit the size of the extract. */
  packed: shortText.optional(),
  facts: z.array(fact.extend({ inExtract: flag, inPacked: flag.optional() })),
});

const study = z.object({
  attention: attentionSchema.optional(),
  /** Shortest first. */
  lengths: z.array(
    z.object({
      length: number,
      /** False where the model's window cannot hold the file, which is then not asked about. */
      fits: flag,
      /** With a question, as the server counted them. */
      promptTokens: number.optional(),
      /** The scores so far of the rules in each stretch, and of rules that the file does not hold. */
      places: z.array(z.array(figure)),
      absent: z.array(figure),
    }),
  ),
  condensing: condensing.optional(),
});

const regression = z.object({
  key: text,
  section: text,
  layer: z.enum(["noticed", "obeyed"]),
  before: figure,
  after: figure,
});

const tailReview = z.union([
  z.object({ model: text, atRisk: z.array(atRiskSchema) }),
  z.object({ problem: text }),
]);

export type Estimate = z.output<typeof estimate>;
export type Layer = z.output<typeof layer>;
export type Pair = z.output<typeof pairSchema>;
export type MappedRule = z.output<typeof mappedRule>;
export type Exception = z.output<typeof exception>;
export type RuleMap = z.output<typeof map>;
export type Cell = z.output<typeof cell>;
export type PositionMap = z.output<typeof position>;
export type Part = z.output<typeof part>;
export type Unit = z.output<typeof unit>;
export type Weighed = z.output<typeof weighed>;
export type Influence = z.output<typeof influence>;
export type Attempt = z.output<typeof attempt>;
export type ComparisonResult = z.output<typeof comparison>;
export type Fact = z.output<typeof fact>;
export type Condensing = z.output<typeof condensing>;
export type Study = z.output<typeof study>;
export type Regression = z.output<typeof regression>;
export type TailReview = z.output<typeof tailReview>;

const RESULTS = { map, position, influence, comparison, study };
export type Results = { [Kind in MeasurementKind]: z.output<(typeof RESULTS)[Kind]> };
const SCHEMAS: { [Kind in MeasurementKind]: z.ZodType<Results[Kind]> } = RESULTS;

/** Throws for a measurement that has none yet. */
export function resultOf<Kind extends MeasurementKind>(
  { id, result }: Measurement,
  kind: Kind,
): Results[Kind] {
  return parseStored(SCHEMAS[kind], result, `Measurement.result of row ${id}`);
}

export const regressionsOf = jsonColumn(
  "Measurement",
  "regressions",
  z.array(regression).nullable(),
);
export const tailReviewOf = jsonColumn("Measurement", "tailReview", tailReview.nullable());
