import { z } from "zod";
import { orBlank, parseInput, switchInput, wholeNumber } from "@/lib/base/input";
import { recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { readValue, writeValue } from "./values";

const DAY_MINUTES = 1440;

const limitsInput = z.object({
  /** Left blank, it suits the model. */
  contextWindow: orBlank(wholeNumber("The context window", 256, 262_144)),
  /** Left blank, the model stays loaded for good. */
  keepLoadedMinutes: orBlank(wholeNumber("The time to keep the model loaded", 1, 525_600)).default(
    DAY_MINUTES,
  ),
  modelMinutes: wholeNumber("The model's time limit", 1, 60),
  commandMinutes: wholeNumber("The command time limit", 1, 1440),
  approvalMinutes: wholeNumber("The approval time limit", 1, 10_080),
  undoHours: wholeNumber("The time to keep a copy", 1, 720),
  /** Left blank, it is kept for good. Longer than any approval waits. */
  retentionDays: orBlank(wholeNumber("The time to keep output", 8, 3650)).default(null),
  muteFlaggedExamples: switchInput,
});

export type Limits = z.output<typeof limitsInput>;

const DEFAULTS: Limits = {
  contextWindow: null,
  keepLoadedMinutes: DAY_MINUTES,
  modelMinutes: 10,
  commandMinutes: 10,
  approvalMinutes: 60,
  undoHours: 24,
  retentionDays: null,
  muteFlaggedExamples: false,
};

export async function readLimits(tx: Tx): Promise<Limits> {
  return { ...DEFAULTS, ...(await readValue(tx, "limits")) };
}

export async function saveLimits(store: Store, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const limits = parseInput(limitsInput, input);
  await store.transact(async (tx) => {
    await writeValue(tx, "limits", limits);
    await recordEvent(tx, { type: "settings.changed", data: limits, by: actor });
  });
}
