// What a person can ask to have measured. Each output is stored, and must stay readable.
import { z } from "zod";
import { orBlank, rowId, typedText, wholeNumber } from "@/lib/base/input";
import { maskText } from "@/lib/engine/secrets";
import { STRATEGIES, type Strategy } from "../comparison/strategies";
import type { MapDesign } from "../rule-map/experiment";

export const MOST_TASKS = 50;
const LONGEST_TASK = 500;

/** A null model is the planner's. */
export type Design =
  | ({ kind: "map"; model: string | null; window: number; month?: string } & Omit<
      MapDesign,
      "rules"
    >)
  | { kind: "position"; model: string | null; longest: number }
  | { kind: "influence"; stepId: number }
  | { kind: "comparison"; tasks: string[]; a: ArmDesign; b: ArmDesign };

export type ArmDesign = { model: string | null; versionId: number; strategy: Strategy };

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
