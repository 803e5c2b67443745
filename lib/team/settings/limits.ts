import { z } from "zod";
import { orBlank, parseInput, switchInput, wholeNumber } from "@/lib/base";
import { recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { KEEP_LOADED_MINUTES, type Limits, readValue, writeValue } from "./values";

const limitsInput = z.object({
  contextWindow: orBlank(wholeNumber("The context window", 256, 262_144)),
  keepLoadedMinutes: orBlank(wholeNumber("The time to keep the model loaded", 1, 525_600)).default(
    KEEP_LOADED_MINUTES,
  ),
  modelMinutes: wholeNumber("The model's time limit", 1, 60),
  commandMinutes: wholeNumber("The command time limit", 1, 1440),
  approvalMinutes: wholeNumber("The approval time limit", 1, 10_080),
  undoHours: wholeNumber("The time to keep a copy", 1, 720),
  /** Longer than any approval waits. */
  retentionDays: orBlank(wholeNumber("The time to keep output", 8, 3650)).default(null),
  muteFlaggedExamples: switchInput,
});

export function readLimits(tx: Tx): Promise<Limits> {
  return readValue(tx, "limits");
}

export async function saveLimits(store: Store, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const limits = parseInput(limitsInput, input);
  await store.transact(async (tx) => {
    await writeValue(tx, "limits", limits);
    await recordEvent(tx, { type: "settings.changed", data: limits, by: actor });
  });
}
