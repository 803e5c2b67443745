import { z } from "zod";
import { rulesChosenSchema } from "@/lib/platform/db";

const placedSection = z.object({
  /** The section's tag, such as `R3`. */
  id: z.string(),
  sectionId: z.string().optional(),
  file: z.string().optional(),
  title: z.string(),
  startLine: z.number(),
  endLine: z.number(),
  tokens: z.number(),
  hard: z.boolean(),
  /** Tokens from the start of the prompt; null for a section that was left out. */
  offset: z.number().nullable(),
  form: z.enum(["full", "condensed", "left_out"]),
  why: z.enum(["did_not_fit", "muted", "empty", "not_relevant", "risk"]).optional(),
});

const { taskType, via, risk } = rulesChosenSchema.shape;

/** Which sections a prompt held, and where. It is stored, so fields may only be added. */
export const layoutSchema = z.object({
  window: z.number(),
  countsExactly: z.boolean(),
  task: z.object({ type: taskType, via, risk }).optional(),
  /** How many times critical rules appear. */
  repeats: z.number().optional(),
  sections: z.array(placedSection),
});

export type Layout = z.output<typeof layoutSchema>;
