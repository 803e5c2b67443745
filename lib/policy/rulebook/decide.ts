import { z } from "zod";
import { BelayError, parseInput, rowId } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type RuleVersion } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { compileChecked } from "./compiled";
import { distrust, reconcile } from "./reconcile";
import { getVersion, retireCurrent, sourcesOf } from "./stored";
import { inTurn } from "./turns";

const decideInput = z.object({ versionId: rowId });

export function acceptVersion(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  return decide(ctx, actor, input, true);
}

/** Leaves the files on disk, and their new restrictions still apply. A revert restores them. */
export function rejectVersion(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  return decide(ctx, actor, input, false);
}

async function decide(
  ctx: Context,
  actor: Actor,
  input: unknown,
  accepted: boolean,
): Promise<void> {
  requireRole(actor, "admin");
  const { versionId } = parseInput(decideInput, input);
  const version = await getVersion(ctx.db, versionId);
  const { hostId } = version;

  await inTurn(ctx, hostId, async () => {
    // Compile it again: Belay may have been upgraded, or lost its key, while the version waited.
    if (accepted && version.status === "pending")
      await compileChecked(sourcesOf(ctx.config, version));
    // Read the disk first, since a newer edit withdraws this version.
    await reconcile(ctx, hostId);
    distrust(ctx, hostId);
    await ctx.transact(async (tx) => {
      if (accepted) await retireCurrent(tx, hostId);
      const { count } = await tx.ruleVersion.updateMany({
        where: { id: versionId, status: "pending" },
        data: {
          status: accepted ? "in_force" : "rejected",
          decidedById: actor.id,
          decidedAt: new Date(),
        },
      });
      if (count === 0) throw tooLate(await getVersion(tx, versionId));
      const data = { hostId, versionId, accepted };
      await recordEvent(tx, { type: "rules.version_decided", data, by: actor });
    });
    await reconcile(ctx, hostId);
  });
}

function tooLate({ number, status, decidedAt }: RuleVersion): BelayError {
  const what =
    status === "withdrawn"
      ? "was withdrawn, because the files changed again"
      : decidedAt
        ? `was already ${status === "rejected" ? "rejected" : "accepted"}`
        : "does not wait for a decision";
  return new BelayError("conflict", `Version ${number} ${what}. Your decision was not recorded.`);
}
