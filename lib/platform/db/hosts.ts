import { BelayError } from "@/lib/base";
import type { Host, Prisma } from "./generated/client";
import type { Tx } from "./store";

/** Those on which Belay itself looks and runs. */
export const OWN_HOSTS = { kind: { not: "external" } } as const;

/** Starts the name of each host that stands for a cluster's RuleSet. No admin can give such a name. */
export const RULE_SET_PREFIX = "ruleset/";

export function isRuleSet({ name }: Pick<Host, "name">): boolean {
  return name.startsWith(RULE_SET_PREFIX);
}

export function listHosts(tx: Tx): Promise<Host[]> {
  return tx.host.findMany({ where: OWN_HOSTS, orderBy: { id: "asc" } });
}

/** Those that have rules: the own ones, and the team's agents once an admin has named their file. */
export const RULED_HOSTS = { rulesFile: { not: "" } } as const;

export async function listRuledHosts(tx: Tx): Promise<Host[]> {
  const hosts = await tx.host.findMany({ where: RULED_HOSTS, orderBy: { id: "asc" } });
  // The first is the one that a page opens with.
  return hosts.sort((a, b) => Number(a.kind === "external") - Number(b.kind === "external"));
}

export async function getRuledHost(tx: Tx, id: number): Promise<Host> {
  return (await tx.host.findUnique({ where: { id, ...RULED_HOSTS } })) ?? getHost(tx, id);
}

export async function getHost(tx: Tx, id: number): Promise<Host> {
  const host = await tx.host.findUnique({ where: { id, ...OWN_HOSTS } });
  if (!host) throw new BelayError("not_found", `There is no host ${id}. Choose one from the list.`);
  return host;
}

export async function getHostNamed(tx: Tx, name: string): Promise<Host> {
  const hosts = await listHosts(tx);
  const host = hosts.find((it) => it.name === name.trim().toLowerCase());
  if (host) return host;
  const names = hosts.map((it) => it.name).join(", ");
  throw new BelayError("not_found", `No host is named ${name}. There are: ${names}.`);
}

export function listHostNames(tx: Tx): Promise<Pick<Host, "id" | "name">[]> {
  const select = { id: true, name: true };
  return tx.host.findMany({ where: OWN_HOSTS, select, orderBy: { id: "asc" } });
}

/** The hosts that take turns with this one. One machine can have several addresses, but one key. */
export function onMachineOf({
  kind,
  hostKey,
}: Pick<Host, "kind" | "hostKey">): Prisma.HostWhereInput {
  return { kind, hostKey };
}
