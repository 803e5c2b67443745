import { posix } from "node:path";
import { z } from "zod";
import { BelayError, parseInput, rowId } from "@/lib/base";
import { folderOf, withZones } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { openForEdit, rulesInForce, saveDraft } from "@/lib/policy/rulebook";
import { type Actor, requireRole } from "@/lib/team/auth";
import { resultOf } from "../results";
import { readAttentionSettings } from "../settings";
import { deriveZones, toAdopt } from "./zones";

/** Writes them beside the rules, so that they have a version and `belay lint` finds them too. */
export async function adoptZones(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { id } = parseInput(z.object({ id: rowId }), input);
  const where = { id, kind: "position", status: "done" } as const;
  const measured = await ctx.db.measurement.findFirst({ where, include: { host: true } });
  const { threshold } = await readAttentionSettings(ctx.db);
  const zones = measured && deriveZones(resultOf(measured, "position"), threshold);
  if (!zones)
    throw new BelayError("invalid", "Zones come only from a position map that is complete.");
  if (measured.problem) throw new BelayError("invalid", measured.problem);

  const { rules } = await rulesInForce(ctx, measured.host);
  const place = {
    hostId: measured.hostId,
    file: posix.join(folderOf(rules), "attention_weights.yaml"),
  };
  const { text, digest } = await openForEdit(ctx, actor, place);
  const note = `measured with ${measured.model}`;
  await saveDraft(ctx, actor, {
    ...place,
    text: withZones(text, toAdopt(zones), note),
    baseDigest: digest,
  });
}
