// What a person can ask to have measured. Each output is stored, and must stay readable.
import { z } from "zod";
import { orBlank, rowId, typedText, wholeNumber } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { type Measurement, type MeasurementKind, parseStored } from "@/lib/platform/db";
import { STRATEGIES } from "../comparison/strategies";
import { pairSchema } from "../results";
import { LENGTHS } from "../study/planted";

export const MOST_TASKS = 50;
const LONGEST_TASK = 500;

/** Null for the planner's. */
const modelName = z.string().nullable();
const arm = z.object({ model: modelName, versionId: z.number(), strategy: z.enum(STRATEGIES) });

const DESIGNS = {
  map: z.object({
    kind: z.literal("map"),
    model: modelName,
    window: z.number(),
    month: z.string().optional(),
    depth: z.enum(["quick", "thorough"]),
    ownPairs: z.array(pairSchema.extend({ ruleKey: z.string() })),
  }),
  position: z.object({ kind: z.literal("position"), model: modelName, longest: z.number() }),
  influence: z.object({ kind: z.literal("influence"), stepId: z.number() }),
  comparison: z.object({
    kind: z.literal("comparison"),
    tasks: z.array(z.string()),
    a: arm,
    b: arm,
  }),
  study: z.object({ kind: z.literal("study"), model: modelName, longest: z.number() }),
};

export type Designs = { [Kind in MeasurementKind]: z.output<(typeof DESIGNS)[Kind]> };
export type Design = Designs[MeasurementKind];
export type MapDesign = Designs["map"];
export type ArmDesign = z.output<typeof arm>;

const SCHEMAS: { [Kind in MeasurementKind]: z.ZodType<Designs[Kind]> } = DESIGNS;

export function designOf<Kind extends MeasurementKind>(
  { id, design }: Pick<Measurement, "id" | "design">,
  kind: Kind,
): Designs[Kind] {
  return parseStored(SCHEMAS[kind], design, `Measurement.design of row ${id}`);
}

const model = orBlank(typedText("The model", 200)).default(null);
const strategy = z.enum(STRATEGIES, "There is no such way of sending the rules.");
const tasks = typedText("The list of tasks", MOST_TASKS * LONGEST_TASK)
  .transform((text) =>
    [
      ...new Set(
        maskText(text)
          .split("\n")
          .map((it) => it.trim()),
      ),
    ].filter(Boolean),
  )
  .pipe(
    z.array(typedText("A task", LONGEST_TASK)).max(MOST_TASKS, `Give at most ${MOST_TASKS} tasks.`),
  );

export const windowInput = wholeNumber("The window", 512, 262_144);

export const designInput = z.discriminatedUnion(
  "kind",
  [
    z.object({
      ...{ kind: z.literal("map"), hostId: rowId, model, window: windowInput },
      depth: z.enum(["quick", "thorough"], "The depth must be quick or thorough."),
    }),
    z.object({
      ...{ kind: z.literal("position"), hostId: rowId, model },
      longest: wholeNumber("The longest file", 800, 64_000),
    }),
    z.object({
      ...{ kind: z.literal("study"), hostId: rowId, model },
      longest: wholeNumber("The longest file", Math.min(...LENGTHS), Math.max(...LENGTHS)),
    }),
    z.object({ kind: z.literal("influence"), hostId: rowId, stepId: rowId }),
    z
      .object({
        ...{ kind: z.literal("comparison"), hostId: rowId, tasks },
        ...{ modelA: model, versionA: rowId, strategyA: strategy },
        ...{ modelB: model, versionB: rowId, strategyB: strategy },
      })
      .transform(({ kind, hostId, tasks: list, ...it }) => ({
        ...{ kind, hostId, tasks: list },
        a: { model: it.modelA, versionId: it.versionA, strategy: it.strategyA },
        b: { model: it.modelB, versionId: it.versionB, strategy: it.strategyB },
      }))
      .refine(
        ({ a, b }) => JSON.stringify(a) !== JSON.stringify(b),
        "A and B are the same. Change the rules, the way or the model of one.",
      ),
  ],
  "There is no such measurement.",
);
