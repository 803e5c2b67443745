import { z } from "zod";
import { switchInput } from "@/lib/base";
import { recordEvent, type Tx } from "@/lib/platform/db";
import { forAdmin } from "@/lib/team/auth";
import { readValue, writeValue } from "./values";

/** Whether the person at an agent's keyboard may let a call through while Belay is out of reach. */
export async function mayBreakGlass(tx: Tx): Promise<boolean> {
  return (await readValue(tx, "agents")).mayBreakGlass;
}

export const saveGlassSetting = forAdmin(
  z.object({ mayBreakGlass: switchInput }),
  async (tx, by, data) => {
    await writeValue(tx, "agents", data);
    await recordEvent(tx, { type: "settings.changed", data, by });
  },
);
