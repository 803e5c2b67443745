import { BelayError } from "@/lib/base";
import type { Host, Prisma } from "./generated/client";
import type { Tx } from "./store";

const HOSTS_NAMED = 20;

/** Those on which Belay itself looks and runs. */
export const OWN_HOSTS = { kind: { not: "external" } } as const;

/** Those of them that take work. A retired one is kept only for its history. */
export const ACTIVE_HOSTS = { ...OWN_HOSTS, retiredAt: null } as const;

/** Starts the name of each host that stands for a cluster's RuleSet. No admin can give such a name. */
export const RULE_SET_PREFIX = "ruleset/";

export function isRuleSet({ name }: Pick<Host, "name">): boolean {
  return name.startsWith(RULE_SET_PREFIX);
}

export function listHosts(tx: Tx): Promise<Host[]> {
  return tx.host.findMany({ where: ACTIVE_HOSTS, orderBy: { id: "asc" } });
}

/** Those that have rules: the own ones, and the team's agents once an admin has named their file. */
export const RULED_HOSTS = { rulesFile: { not: "" } } as const;

export async function listRuledHosts(tx: Tx): Promise<Host[]> {
  const where = { ...RULED_HOSTS, retiredAt: null };
  return ownHostsFirst(await tx.host.findMany({ where, orderBy: { id: "asc" } }));
}

/** The first is the one that a page opens with, and that a banner names. */
export function ownHostsFirst<T extends Pick<Host, "kind">>(hosts: T[]): T[] {
  return [...hosts].sort((a, b) => Number(a.kind === "external") - Number(b.kind === "external"));
}

export async function getRuledHost(tx: Tx, id: number): Promise<Host> {
  return (await tx.host.findUnique({ where: { id, ...RULED_HOSTS } })) ?? getHost(tx, id);
}

export async function getHost(tx: Tx, id: number): Promise<Host> {
  const host = await tx.host.findUnique({ where: { id, ...OWN_HOSTS } });
  if (!host) throw new BelayError("not_found", `There is no host ${id}. Choose one from the list.`);
  return host;
}

export async function getActiveHost(tx: Tx, id: number): Promise<Host> {
  const host = await getHost(tx, id);
  if (!host.retiredAt) return host;
  throw new BelayError("conflict", `${host.name} is retired. An admin can bring it back.`);
}

/** With `among`, a host that is not one of those counts as missing. */
export async function getHostNamed(tx: Tx, name: string, among?: number[]): Promise<Host> {
  const where = { ...ACTIVE_HOSTS, id: among && { in: among } };
  const host = await tx.host.findFirst({ where: { ...where, name: name.trim().toLowerCase() } });
  if (host) return host;
  const others = await tx.host.findMany({ where, orderBy: { id: "asc" }, take: HOSTS_NAMED + 1 });
  const names = others.map((it, at) => (at < HOSTS_NAMED ? it.name : "…")).join(", ") || "none";
  const which = among ? "No host that this key may use" : "No host";
  throw new BelayError("not_found", `${which} is named ${name}. There are: ${names}.`);
}

export function formerNamesOf({ formerNames }: Pick<Host, "formerNames">): string[] {
  return formerNames?.split(" ") ?? [];
}

/** Hosts with the same rule file share its versions, which are stored under one of them: their keeper. */
export function keeperOf({ id, keeperId }: Pick<Host, "id" | "keeperId">): number {
  return keeperId ?? id;
}

/** A keeper and the hosts that share its versions. */
export function keptBy(keeperId: number): Prisma.HostWhereInput {
  return { OR: [{ id: keeperId, keeperId: null }, { keeperId }] };
}

export function listHostNames(tx: Tx): Promise<Pick<Host, "id" | "name">[]> {
  const select = { id: true, name: true };
  return tx.host.findMany({ where: ACTIVE_HOSTS, select, orderBy: { id: "asc" } });
}

/** The hosts that take turns with this one. One machine can have several addresses, but one key. */
export function onMachineOf({
  kind,
  hostKey,
}: Pick<Host, "kind" | "hostKey">): Prisma.HostWhereInput {
  return { kind, hostKey };
}
