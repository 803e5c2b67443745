import { BelayError } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Host, recordEvent, type Tx } from "@/lib/platform/db";
import { withHostLease } from "@/lib/platform/jobs";
import { inTurn, reconcile } from "@/lib/policy/rulebook";
import { type Actor, hasRole, requireRole } from "@/lib/team/auth";

const PRACTICE_NAME = "practice";

/** Runs at every start, as the data folder may have moved. */
export async function registerPracticeHost(db: Tx, cwd: string): Promise<void> {
  const place = { cwd, rulesFile: `${cwd}/AGENTS.md` };
  await db.host.upsert({
    where: { name: PRACTICE_NAME },
    create: { name: PRACTICE_NAME, kind: "practice", ...place },
    update: place,
  });
}

export function getPracticeHost(tx: Tx): Promise<Host> {
  return tx.host.findUniqueOrThrow({ where: { name: PRACTICE_NAME } });
}

export async function resetPracticeHost(ctx: Context, actor: Actor): Promise<void> {
  requireRole(actor, "approver");
  const host = await getPracticeHost(ctx.db);
  const wasFree = await withHostLease(ctx.db, host, () =>
    inTurn(ctx, host.id, () => reset(ctx, actor, host.id)),
  );
  if (!wasFree) {
    throw new BelayError(
      "conflict",
      "A command is running on the practice host. Wait for it or cancel it, then reset.",
    );
  }
}

async function reset(ctx: Context, by: Actor, hostId: number): Promise<void> {
  // Store any unseen edit to the rule file as a version, before the reset overwrites it.
  await reconcile(ctx, hostId);
  await ctx.practice.reset();
  await ctx.transact((tx) => recordEvent(tx, { type: "host.reset", data: { hostId }, by }));
  // If the reset loosens the rules, that takes effect at once only when an admin did it.
  await reconcile(ctx, hostId, { origin: "reset", by, trusts: () => hasRole(by, "admin") });
}
