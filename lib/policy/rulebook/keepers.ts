import { plural } from "@/lib/base";
import { getRuledHost, type Host, keptBy, ownHostsFirst, type Tx } from "@/lib/platform/db";

/** The host under which this one's versions are stored. */
export async function getKeeper(db: Tx, hostId: number): Promise<Host> {
  const host = await getRuledHost(db, hostId);
  return host.keeperId === null ? host : getRuledHost(db, host.keeperId);
}

/** The hosts that a keeper's versions hold for, apart from retired ones. */
export function listSharers(db: Tx, keeperId: number): Promise<Host[]> {
  const where = { ...keptBy(keeperId), retiredAt: null };
  return db.host.findMany({ where, orderBy: { id: "asc" } });
}

export async function nameSharers(db: Tx, keeperId: number): Promise<string> {
  return nameTogether(ownHostsFirst(await listSharers(db, keeperId)));
}

/** "web-1", "web-1 and web-2", or "web-1 and 7 more hosts". Empty for none. */
export function nameTogether(hosts: Pick<Host, "name">[]): string {
  const names = hosts.map(({ name }) => name);
  return (names.length > 2 ? [names[0], plural(names.length - 1, "more host")] : names).join(
    " and ",
  );
}
