import { z } from "zod";
import { type Actor, requireRole } from "@/lib/auth/roles";
import { recordEvent } from "@/lib/db/events";
import type { Store, Tx } from "@/lib/db/store";
import { parseInput, wholeNumber } from "@/lib/input";
import { readValue, writeValue } from "@/lib/settings/values";

const settingsInput = z.object({
  onOverflow: z.enum(["warn", "widen", "refuse"], "Choose to warn, widen or refuse."),
  widestWindow: wholeNumber("The widest window", 512, 1_048_576),
});

export type GatewaySettings = z.output<typeof settingsInput>;

const DEFAULTS: GatewaySettings = { onOverflow: "warn", widestWindow: 32_768 };

export async function readGatewaySettings(db: Tx): Promise<GatewaySettings> {
  return { ...DEFAULTS, ...(await readValue(db, "gateway")) };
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
