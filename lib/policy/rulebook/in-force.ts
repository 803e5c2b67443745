import type { Context } from "@/lib/platform/context";
import { type Host, keeperOf, listRuledHosts } from "@/lib/platform/db";
import { readDisk } from "./disk";
import { findCurrent, reconcile } from "./reconcile";
import type { Known, RulesInForce } from "./state";
import { inTurn } from "./turns";

/**
 * The rules that hold on a host now. It reads the files, so it sees an edit at once, but compiles
 * and writes only when they have changed. Not for use inside a transaction.
 */
export async function rulesInForce(
  ctx: Context,
  host: Pick<Host, "id" | "keeperId" | "rulesFile">,
): Promise<RulesInForce> {
  const { fingerprint } = await readDisk(host.rulesFile);
  const known = await findCurrent(ctx, keeperOf(host), fingerprint);
  return (known ?? (await inTurn(ctx, host.id, () => reconcile(ctx, host.id)))).inForce;
}

/** Every host's rules from memory, which the file watch keeps fresh. Reads only unseen hosts. */
export async function lastSeen(ctx: Context): Promise<(Known & { host: Host })[]> {
  const seen = new Map<number, Promise<Known>>();
  const look = async (host: Host): Promise<Known & { host: Host }> => {
    const known = seen.get(keeperOf(host)) ?? lastSeenOn(ctx, host);
    seen.set(keeperOf(host), known);
    return { host, ...(await known) };
  };
  return Promise.all((await listRuledHosts(ctx.db)).map(look));
}

export async function lastSeenOn(
  ctx: Context,
  host: Pick<Host, "id" | "keeperId">,
): Promise<Known> {
  const { id } = host;
  return ctx.rulebook.known.get(keeperOf(host)) ?? inTurn(ctx, id, () => reconcile(ctx, id));
}
