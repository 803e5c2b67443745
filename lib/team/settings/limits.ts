import { z } from "zod";
import { orBlank, switchInput, wholeNumber } from "@/lib/base";
import { recordEvent, type Tx } from "@/lib/platform/db";
import { forAdmin } from "@/lib/team/auth";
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

export const saveLimits = forAdmin(limitsInput, async (tx, actor, limits) => {
  await writeValue(tx, "limits", limits);
  await recordEvent(tx, { type: "settings.changed", data: limits, by: actor });
});
