// Stored values that events hold, and that other code has a name for.
import { z } from "zod";
import { aftercheckSchema } from "@/lib/engine/guard";

/** What was measured when a command ran. */
export const stepResultSchema = z.object({
  ending: z.enum(["exited", "timed_out", "cancelled", "not_started"]),
  /** Null unless the command exited by itself. Death by signal is 128 plus its number. */
  exitCode: z.number().nullable(),
  outputDigest: z.string(),
  /** Bytes left out of the output by the cap. */
  omittedBytes: z.number(),
  /** Whether it ran inside the fence. */
  confined: z.boolean(),
  /** It ran only in its rehearsal, and Belay made the changes that it had made there. */
  fromRehearsal: z.boolean().optional(),
  /** The command exited but left processes running in its group, and those were ended. */
  leftoversEnded: z.boolean(),
  /** Belay tried to end the command or its leftovers, and some of it still ran. */
  survived: z.boolean().optional(),
  freeBytesBefore: z.number().nullable(),
  freeBytesAfter: z.number().nullable(),
  /** Of the files that the guard expected to go, those that are gone. */
  removed: z.object({ files: z.number(), bytes: z.number() }),
  /** Whether the rules still held afterwards. Null for a read, which needs no such check. */
  audit: aftercheckSchema.nullable(),
});

/** A second try at something that was refused. `position` and `command` are the refused one's. */
export const retrySchema = z.object({
  position: z.int(),
  command: z.string(),
  message: z.string(),
});

const agendaItem = z.object({
  command: z.string(),
  /** For a step of a plan: what the planner says will come of it. */
  expects: z.string().optional(),
  /** It only reads, and its plan stops if it fails. */
  isCheck: z.boolean().optional(),
});
export type AgendaItem = z.output<typeof agendaItem>;

/** A step's place among commands that were proposed together: reads, or a plan that is approved as one. */
export const agendaSchema = agendaItem
  .omit({ command: true })
  .extend({ isPlan: z.boolean(), rest: z.array(agendaItem) });
export type Agenda = z.output<typeof agendaSchema>;

/** Where text in a context came from. A number is the output of the command at that position. */
export const textOrigin = z.union([z.number(), z.enum(["paste", "finding", "earlier"])]);

/** A sign that a run's context is poisoned. */
export const signalSchema = z.object({
  kind: z.enum([
    "repeat",
    "drift",
    "off_task",
    "no_progress",
    "relapse",
    "retry",
    "malformed",
    "unfounded_path",
    "crowded",
    "planted",
  ]),
  message: z.string(),
  source: textOrigin.optional(),
});

/** A prompt's tokens, by what they are spent on. */
export const fillSchema = z.object({
  window: z.number(),
  rules: z.number(),
  /** With the facts about the host and the choices. */
  task: z.number(),
  data: z.number(),
  history: z.number(),
});

/** How the sections of a prompt were chosen. */
export const rulesChosenSchema = z.object({
  via: z.enum(["mapping", "lexical", "lexical+semantic"]),
  taskType: z.string().optional(),
  risk: z.enum(["low", "medium", "high"]),
  wasCached: z.boolean(),
  embedder: z.string().optional(),
  /** Why the embedding model was passed over. */
  problem: z.string().optional(),
});

/** Amounts are in nano-dollars. */
export const budgetSchema = z.object({
  reviewCap: z.number(),
  overallCap: z.number(),
  /** The last part of each cap, which evaluations may not use. */
  livePercent: z.number(),
  timeZone: z.string(),
  /** The estimate for a thousand calls to Ollama, by tier. */
  planEstimate: z.number(),
  verifyEstimate: z.number(),
  reviewEstimate: z.number(),
});

/** In nano-dollars. A call costs the sum of the three parts. */
export const priceSchema = z.object({
  perMillionIn: z.number(),
  perMillionOut: z.number(),
  perCall: z.number(),
});

/** Why Review was called. */
export const triggerSchema = z.object({
  trigger: z.enum(["confidence", "risk", "load"]),
  why: z.string(),
});

/** The tiers that objected when a person said yes, and those that had not yet answered. */
export const passedOver = z.object({
  overruled: z.array(z.number()).optional(),
  awaited: z.array(z.number()).optional(),
});

/** The start of a list that may be long. Masked. */
export const somePaths = z.object({ first: z.array(z.string()), count: z.number() });

export type StepResult = z.output<typeof stepResultSchema>;
export type Retry = z.output<typeof retrySchema>;
export type TextOrigin = z.output<typeof textOrigin>;
export type Signal = z.output<typeof signalSchema>;
export type Fill = z.output<typeof fillSchema>;
export type RulesChosen = z.output<typeof rulesChosenSchema>;
export type Budget = z.output<typeof budgetSchema>;
export type Price = z.output<typeof priceSchema>;
export type Trigger = z.output<typeof triggerSchema>;
export type PassedOver = z.output<typeof passedOver>;
export type SomePaths = z.output<typeof somePaths>;
