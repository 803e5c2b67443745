import { readOutput } from "@/lib/agents/planner";
import { isBelayError } from "@/lib/base/errors";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { putBulk, recordEvent } from "@/lib/platform/db";
import type { ChatModel } from "@/lib/platform/models";
import { metered, PLANNER } from "@/lib/team/spend";
import type { Transcript, Turn } from "./read";

const LARGE_OUTPUT_CHARACTERS = 8000;

export function findUnread({ turns }: Transcript): Turn | undefined {
  return turns.find(({ wasRead, output }) => !wasRead && output.length > LARGE_OUTPUT_CHARACTERS);
}

/** Has a reader pick from a large output. Where that fails, the planner gets the usual cut. */
export async function extractOutput(
  ctx: Context,
  model: ChatModel,
  { runId, goal }: { runId: number; goal: string },
  { command, output, stepId }: Turn,
  signal: AbortSignal,
): Promise<void> {
  const startedAt = Date.now();
  const reader = metered(ctx, { ...PLANNER, runId }, model);
  const reading = await readOutput(reader, { goal, command, output }, signal).catch((error) => {
    if (signal.aborted || !isBelayError(error)) throw error;
    return { problem: error.message };
  });
  await ctx.transact(async (tx) => {
    const outcome =
      "problem" in reading
        ? { problem: maskText(reading.problem) }
        : { extractDigest: await putBulk(tx, reading.answer) };
    const data = { ...outcome, durationMs: Date.now() - startedAt };
    await recordEvent(tx, { type: "context.extracted", data, runId, stepId });
  });
}
