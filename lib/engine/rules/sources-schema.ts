// Stored with each version of the rules, so only add to it. The engine itself takes only the types.
import { z } from "zod";

const sourceFile = z.object({
  /** An absolute path. */
  file: z.string(),
  /** Decoded, with `\n` line ends. */
  text: z.string(),
  task: z.string().optional(),
});

/** A source that is missing, unreadable or too slow. `at` is the line that imports it. */
const skipped = z.object({
  file: z.string(),
  why: z.string(),
  at: z.object({ file: z.string(), line: z.number() }).optional(),
});

/** Everything that was read from disk, from which the same rules can be compiled again. */
export const ruleSourcesSchema = z.object({
  /** The file or folder that was named. */
  root: z.string(),
  /** The Markdown files, each before those that it imports. */
  documents: z.array(sourceFile),
  /** `priority_mapping.yaml` and `attention_weights.yaml`, where they exist. */
  settings: z.array(sourceFile),
  skipped: z.array(skipped),
});

export type SourceFile = z.output<typeof sourceFile>;
export type Skipped = z.output<typeof skipped>;
export type RuleSources = z.output<typeof ruleSourcesSchema>;
