// Commands that hooks ask about share one host, which holds their rules and who may approve them.
import type { Host, Tx } from "@/lib/platform/db";

/** The space keeps it from clashing with any name that an admin can give a host. */
const name = "external agents";

export async function registerExternalHost(db: Tx): Promise<void> {
  const create = { name, kind: "external", mode: "autonomous", cwd: "", rulesFile: "" } as const;
  await db.host.upsert({ where: { name }, create, update: {} });
}

export function getExternalHost(tx: Tx): Promise<Host> {
  return tx.host.findUniqueOrThrow({ where: { name } });
}
