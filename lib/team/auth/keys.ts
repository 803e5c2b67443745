// Bearer keys, for programs.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { BelayError, parseInput, sha256, switchInput, typedText } from "@/lib/base";
import {
  type ApiKey,
  type Author,
  KeyRole,
  recordEvent,
  type Store,
  type Tx,
} from "@/lib/platform/db";
import { type Actor, hasRole, requireRole } from "./roles";

const MOST_KEYS = 100;
/** A busy sender must not cost a write for every request. */
const USE_NOTED_EVERY_MS = 60_000;

const keyInput = z.object({
  role: z.enum(KeyRole, "The role must be agent, viewer, approver or admin."),
  name: typedText("The name", 100),
});

export type KeyView = Omit<ApiKey, "digest"> & { owner: { name: string } | null };

/** Whoever sent a key. */
export interface Caller {
  /** These two are its owner's, if it has one. */
  id: string | null;
  name: string | null;
  key: { id: number; name: string };
  /** The key's role, or its owner's where that allows less. */
  role: KeyRole;
}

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
  const { name, role } = parseInput(keyInput, input);
  if (owner && limitRole(role, owner) !== role) {
    const message = `${owner.name} has the ${owner.role} role, and cannot have an ${role} key.`;
    throw new BelayError("forbidden", message);
  }
  const key = `belay_${randomBytes(24).toString("hex")}`;
  await store.transact(async (tx) => {
    if ((await tx.apiKey.count()) >= MOST_KEYS)
      throw new BelayError("conflict", `There are ${MOST_KEYS} keys, the limit. Revoke one first.`);
    const row = { name, role, digest: sha256(key), ending: key.slice(-4), ownerId: owner?.id };
    const { id: keyId } = await tx.apiKey.create({ data: row });
    const data = { keyId, name, role, userId: owner?.id };
    await recordEvent(tx, { type: "key.created", data, by });
  });
  return key;
}

/** An admin sees all keys, and anyone else their own. */
export function listKeys(db: Tx, actor: Actor): Promise<KeyView[]> {
  return db.apiKey.findMany({
    where: hasRole(actor, "admin") ? {} : { ownerId: actor.id },
    omit: { digest: true },
    include: { owner: { select: { name: true } } },
    orderBy: { id: "asc" },
  });
}

/** Read afresh each time, so that revoking a key or disabling its owner counts at once. */
export async function findCaller(db: Tx, given: string | undefined): Promise<Caller | null> {
  const where = { digest: sha256(given ?? "") };
  const key = await db.apiKey.findUnique({ where, include: { owner: true } });
  if (!key || key.owner?.disabledAt) return null;
  // As a viewer's key it would read more than it could before.
  if (key.role === "agent" && key.owner?.role === "viewer") return null;
  if (Date.now() - (key.lastUsedAt?.getTime() ?? 0) > USE_NOTED_EVERY_MS)
    await db.apiKey.updateMany({ where, data: { lastUsedAt: new Date() } });
  const { id, name, role, owner } = key;
  return {
    id: owner?.id ?? null,
    name: owner?.name ?? null,
    key: { id, name },
    role: owner ? limitRole(role, owner) : role,
  };
}

/** A quorum counts people, so only a person's own key can decide. */
export function personBehind({ id, name, key, role }: Caller): Actor {
  if (id !== null && name !== null && role !== "agent") return { id, name, key, role };
  throw new BelayError(
    "forbidden",
    "Only a key that belongs to a person can decide. Make your own in Settings under API keys, " +
      "or with `belay token create --role approver --user EMAIL`.",
  );
}

/** An agent key starts runs, which takes an approver. */
function limitRole(role: KeyRole, owner: Actor): KeyRole {
  return hasRole(owner, role === "agent" ? "approver" : role) ? role : owner.role;
}
