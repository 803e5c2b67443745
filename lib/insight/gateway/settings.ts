import { z } from "zod";
import { wholeNumber } from "@/lib/base";
import { recordEvent, type Tx } from "@/lib/platform/db";
import { forAdmin } from "@/lib/team/auth";
import { readValue, type Values, writeValue } from "@/lib/team/settings";

const settingsInput = z.object({
  onOverflow: z.enum(["warn", "widen", "refuse"], "Choose to warn, widen or refuse."),
  widestWindow: wholeNumber("The widest window", 512, 1_048_576),
});

export type GatewaySettings = Values["gateway"];

export function readGatewaySettings(db: Tx): Promise<GatewaySettings> {
  return readValue(db, "gateway");
}

export const saveGatewaySettings = forAdmin(settingsInput, async (tx, actor, data) => {
  await writeValue(tx, "gateway", data);
  await recordEvent(tx, { type: "settings.gateway_changed", data, by: actor });
});
