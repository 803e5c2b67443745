import { z } from "zod";
import { type HookCall, parseStored } from "@/lib/platform/db";

/** What came of a hook's call, as its agent tells it. A stored format. */
const reported = z.object({
  /** Of the record that told of it, which may be sent again. */
  recordId: z.string(),
  failed: z.boolean(),
  exitCode: z.number().nullable(),
  outputDigest: z.string(),
  /** An undo copy on the agent's machine. */
  copy: z.object({ id: z.string(), files: z.number(), bytes: z.number() }).optional(),
});

export type Reported = z.output<typeof reported>;

export function reportedOf({ runId, result }: Pick<HookCall, "runId" | "result">): Reported | null {
  return result === null ? null : parseStored(reported, result, `HookCall.result of row ${runId}`);
}
