// Bearer keys, for programs: making and listing them.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import {
  BelayError,
  DAY_MS,
  orBlank,
  parseInput,
  rowId,
  sha256,
  switchInput,
  typedText,
  wholeNumber,
} from "@/lib/base";
import {
  type ApiKey,
  type Author,
  jsonColumn,
  KeyRole,
  recordEvent,
  type Store,
  type Tx,
} from "@/lib/platform/db";
import { type Actor, hasRole, requireRole } from "./roles";

const MOST_KEYS = 100;

const keyInput = z.object({
  role: z.enum(KeyRole, "The role must be agent, viewer, approver or admin."),
  name: typedText("The name", 100),
  days: orBlank(wholeNumber("The number of days", 1, 3650)).default(null),
  /** With none, it holds for every host. */
  hostIds: z.array(rowId).default([]),
});

export interface KeyView extends Omit<ApiKey, "digest" | "hostIds"> {
  owner: { name: string } | null;
  /** The names of those that it is limited to. */
  hosts: string[] | null;
}

export const hostIdsOf = jsonColumn("ApiKey", "hostIds", z.array(z.number()).nullable());

/** Nobody can make a key for another person, which would let them vote twice. */
export async function createKey(store: Store, actor: Actor, input: unknown): Promise<string> {
  requireRole(actor, "approver");
  const { isShared } = parseInput(z.object({ isShared: switchInput }), input);
  if (isShared) requireRole(actor, "admin");
  return issueKey(store, actor, input, isShared ? undefined : actor);
}

/** Returns the key, which cannot be read again. */
export async function issueKey(
  store: Store,
  by: Author,
  input: unknown,
  owner?: Actor,
): Promise<string> {
  const { name, role, days, hostIds } = parseInput(keyInput, input);
  if (owner && !mayHold(owner, role)) {
    const message = `${owner.name} has the ${owner.role} role, and cannot have an ${role} key.`;
    throw new BelayError("forbidden", message);
  }
  const key = `belay_${randomBytes(24).toString("hex")}`;
  const expiresAt = days === null ? undefined : new Date(Date.now() + days * DAY_MS);
  await store.transact(async (tx) => {
    if ((await tx.apiKey.count()) >= MOST_KEYS)
      throw new BelayError("conflict", `There are ${MOST_KEYS} keys, the limit. Revoke one first.`);
    const hosts = hostIds.length > 0 ? await nameHosts(tx, hostIds) : undefined;
    if (hosts && hosts.length < new Set(hostIds).size)
      throw new BelayError("not_found", "One of those hosts does not exist. Choose from the list.");
    const row = { name, role, digest: sha256(key), ending: key.slice(-4), ownerId: owner?.id };
    const limits = { expiresAt, hostIds: hosts && hostIds };
    const { id: keyId } = await tx.apiKey.create({ data: { ...row, ...limits } });
    const data = { keyId, name, role, userId: owner?.id, until: expiresAt?.toISOString(), hosts };
    await recordEvent(tx, { type: "key.created", data, by });
  });
  return key;
}

/** All keys for an admin, or for nobody in particular. Anyone else sees their own. */
export async function listKeys(db: Tx, actor?: Actor): Promise<KeyView[]> {
  const keys = await db.apiKey.findMany({
    where: !actor || hasRole(actor, "admin") ? {} : { ownerId: actor.id },
    omit: { digest: true },
    include: { owner: { select: { name: true } } },
    orderBy: { id: "asc" },
  });
  return Promise.all(
    keys.map(async ({ hostIds, ...key }) => {
      const ids = hostIdsOf({ id: key.id, hostIds });
      return { ...key, hosts: ids && (await nameHosts(db, ids)) };
    }),
  );
}

/** An agent key starts runs, which takes an approver. */
export function mayHold(owner: Pick<Actor, "role">, role: KeyRole): boolean {
  return hasRole(owner, role === "agent" ? "approver" : role);
}

async function nameHosts(db: Tx, ids: number[]): Promise<string[]> {
  const hosts = await db.host.findMany({ where: { id: { in: ids } }, orderBy: { name: "asc" } });
  return hosts.map(({ name }) => name);
}
