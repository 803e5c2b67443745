import { z } from "zod";
import { switchInput } from "@/lib/base";
import { recordEvent, type Tx } from "@/lib/platform/db";
import { forAdmin } from "@/lib/team/auth";
import { readValue, type Values, writeValue } from "@/lib/team/settings";

const UNCLEAR = "The threshold must be from 0 to 1, such as 0.7, or a share such as 70%.";

export const thresholdInput = z
  .union([z.string(), z.number()], UNCLEAR)
  .transform((typed) => {
    const [, digits, percent] = /^(\d*[.,]?\d+) ?(%?)$/.exec(String(typed).trim()) ?? [];
    return Number(digits?.replace(",", ".")) / (percent ? 100 : 1);
  })
  .refine((value) => value <= 1, UNCLEAR);

const settingsInput = z.object({ threshold: thresholdInput, repeats: switchInput });

export type AttentionSettings = Values["attention"];

export function readAttentionSettings(tx: Tx): Promise<AttentionSettings> {
  return readValue(tx, "attention");
}

export const saveAttentionSettings = forAdmin(settingsInput, async (tx, actor, settings) => {
  await writeValue(tx, "attention", settings);
  const data = { attentionThreshold: settings.threshold, repeatMaps: settings.repeats };
  await recordEvent(tx, { type: "settings.changed", data, by: actor });
});
