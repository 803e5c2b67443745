import type { Context } from "@/lib/platform/context";
import { type Host, listRuledHosts } from "@/lib/platform/db";
import { readDisk } from "./disk";
import { findCurrent, inTurn, reconcile } from "./reconcile";
import type { Known, RulesInForce } from "./state";

/**
 * The rules that hold on a host now. It reads the files, so it sees an edit at once, but compiles
 * and writes only when they have changed. Not for use inside a transaction.
 */
export async function rulesInForce(
  ctx: Context,
  host: Pick<Host, "id" | "rulesFile">,
): Promise<RulesInForce> {
  const { fingerprint } = await readDisk(host.rulesFile);
  const known = await findCurrent(ctx, host.id, fingerprint);
  return (known ?? (await inTurn(ctx, host.id, () => reconcile(ctx, host.id)))).inForce;
}

/** Every host's rules from memory, which the file watch keeps fresh. Reads only unseen hosts. */
export async function lastSeen(ctx: Context): Promise<(Known & { host: Host })[]> {
  const look = async (host: Host): Promise<Known & { host: Host }> => ({
    host,
    ...(await lastSeenOn(ctx, host)),
  });
  return Promise.all((await listRuledHosts(ctx.db)).map(look));
}

export async function lastSeenOn(ctx: Context, { id }: Pick<Host, "id">): Promise<Known> {
  return ctx.rulebook.known.get(id) ?? inTurn(ctx, id, () => reconcile(ctx, id));
}
