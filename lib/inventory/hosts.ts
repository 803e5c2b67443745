import type { Host } from "@/lib/db/generated/client";
import type { Tx } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";

export function listHosts(tx: Tx): Promise<Host[]> {
  return tx.host.findMany({ orderBy: { id: "asc" } });
}

export async function getHost(tx: Tx, id: number): Promise<Host> {
  const host = await tx.host.findUnique({ where: { id } });
  if (!host) throw new BelayError("not_found", `There is no host ${id}. Choose one from the list.`);
  return host;
}

export function listHostNames(tx: Tx): Promise<Pick<Host, "id" | "name">[]> {
  return tx.host.findMany({ select: { id: true, name: true }, orderBy: { id: "asc" } });
}
