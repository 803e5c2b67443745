import { type Actor, requireRole } from "@/lib/auth/roles";
import type { Context } from "@/lib/context";
import { recordEvent } from "@/lib/db/events";
import type { Host } from "@/lib/db/generated/client";
import type { Tx } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { withHostLease } from "@/lib/jobs/host-lease";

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
  const wasFree = await withHostLease(ctx.db, host, async () => {
    await ctx.practice.reset();
    await ctx.transact((tx) =>
      recordEvent(tx, { type: "host.reset", data: { hostId: host.id }, by: actor }),
    );
  });
  if (!wasFree) {
    throw new BelayError(
      "conflict",
      "A command is running on the practice host. Wait for it or cancel it, then reset.",
    );
  }
}
