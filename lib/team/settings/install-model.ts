import type { Context } from "@/lib/platform/context";
import { recordEvent } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";

/** Records the yes and starts the download, which pages follow through the model's status. */
export async function acceptModelInstall(ctx: Context, actor: Actor): Promise<void> {
  requireRole(actor, "admin");
  await ctx.transact((tx) =>
    recordEvent(tx, { type: "model.install_accepted", data: {}, by: actor }),
  );
  void ctx.models.install();
}

export async function lookForModel(ctx: Context, actor: Actor): Promise<void> {
  requireRole(actor, "approver");
  await ctx.models.refresh();
}
