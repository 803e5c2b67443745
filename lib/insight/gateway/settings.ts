import { z } from "zod";
import { parseInput, wholeNumber } from "@/lib/base";
import { recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { readValue, type Values, writeValue } from "@/lib/team/settings";

const settingsInput = z.object({
  onOverflow: z.enum(["warn", "widen", "refuse"], "Choose to warn, widen or refuse."),
  widestWindow: wholeNumber("The widest window", 512, 1_048_576),
});

export type GatewaySettings = Values["gateway"];

export function readGatewaySettings(db: Tx): Promise<GatewaySettings> {
  return readValue(db, "gateway");
}

export async function saveGatewaySettings(
  store: Store,
  actor: Actor,
  input: unknown,
): Promise<void> {
  requireRole(actor, "admin");
  const data = parseInput(settingsInput, input);
  await store.transact(async (tx) => {
    await writeValue(tx, "gateway", data);
    await recordEvent(tx, { type: "settings.gateway_changed", data, by: actor });
  });
}
