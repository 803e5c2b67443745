// Bearer keys, for programs that call /api/v1.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { sha256 } from "@/lib/db/digest";
import { type Author, recordEvent } from "@/lib/db/events";
import type { ApiKey } from "@/lib/db/generated/client";
import { KeyRole } from "@/lib/db/generated/enums";
import type { Store, Tx } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { parseInput, rowId, typedText } from "@/lib/input";
import { type Actor, requireRole } from "./roles";

const MOST_KEYS = 100;
/** A busy sender must not cost a write for every request. */
const USE_NOTED_EVERY_MS = 60_000;

const keyInput = z.object({
  role: z.enum(KeyRole, "The role must be agent, viewer, approver or admin."),
  name: typedText("The name", 100),
});

export type KeyView = Omit<ApiKey, "digest">;

export function createKey(store: Store, actor: Actor, input: unknown): Promise<string> {
  requireRole(actor, "admin");
  return issueKey(store, actor, input);
}

/** Returns the key, which cannot be read again. */
export async function issueKey(store: Store, by: Author, input: unknown): Promise<string> {
  const { name, role } = parseInput(keyInput, input);
  const key = `belay_${randomBytes(24).toString("hex")}`;
  await store.transact(async (tx) => {
    if ((await tx.apiKey.count()) >= MOST_KEYS)
      throw new BelayError("conflict", `There are ${MOST_KEYS} keys, the limit. Revoke one first.`);
    const data = { name, role, digest: sha256(key), ending: key.slice(-4) };
    const { id: keyId } = await tx.apiKey.create({ data });
    await recordEvent(tx, { type: "key.created", data: { keyId, name, role }, by });
  });
  return key;
}

export async function revokeKey(store: Store, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { keyId } = parseInput(z.object({ keyId: rowId }), input);
  await store.transact(async (tx) => {
    const key = await tx.apiKey.findUnique({ where: { id: keyId } });
    if (!key) throw new BelayError("conflict", "That key is already revoked.");
    await tx.apiKey.delete({ where: { id: keyId } });
    await recordEvent(tx, { type: "key.revoked", data: { keyId, name: key.name }, by: actor });
  });
}

export function listKeys(db: Tx, actor: Actor): Promise<KeyView[]> {
  requireRole(actor, "admin");
  return db.apiKey.findMany({ omit: { digest: true }, orderBy: { id: "asc" } });
}

/** The key of an `Authorization` header. Read afresh each time, so that revoking counts at once. */
export async function findKey(db: Tx, authorization: string | null): Promise<KeyView | null> {
  const [, given] = /^Bearer +(\S+) *$/i.exec(authorization ?? "") ?? [];
  const key = given ? await db.apiKey.findUnique({ where: { digest: sha256(given) } }) : null;
  if (key && Date.now() - (key.lastUsedAt?.getTime() ?? 0) > USE_NOTED_EVERY_MS)
    await db.apiKey.updateMany({ where: { id: key.id }, data: { lastUsedAt: new Date() } });
  return key;
}
