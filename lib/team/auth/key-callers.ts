// Who has sent a key, and what it lets them do now.
import { BelayError, formatUtc, sha256 } from "@/lib/base";
import type { Host, KeyRole, Tx } from "@/lib/platform/db";
import { hostIdsOf, mayHold } from "./keys";
import type { Actor } from "./roles";

/** A busy sender must not cost a write for every request. */
const USE_NOTED_EVERY_MS = 60_000;

/** Whoever sent a key. */
export interface Caller {
  /** These two are its owner's, if it has one. */
  id: string | null;
  name: string | null;
  key: { id: number; name: string };
  /** The key's role, or its owner's where that allows less. */
  role: KeyRole;
  /** Set if the key is limited to these. */
  hostIds?: number[];
}

/** Read afresh each time, so that revoking a key or disabling its owner counts at once. */
export async function findCaller(db: Tx, given: string | undefined): Promise<Caller | null> {
  const where = { digest: sha256(given ?? "") };
  const key = await db.apiKey.findUnique({ where, include: { owner: true } });
  if (!key || key.owner?.disabledAt) return null;
  const { id, name, role, owner, expiresAt } = key;
  const isOutranked = owner !== null && !mayHold(owner, role);
  // As a viewer's key it would read more than it could before.
  if (role === "agent" && isOutranked) return null;
  const now = new Date();
  if (expiresAt && expiresAt <= now)
    throw new BelayError(
      "unauthorized",
      `This key expired on ${formatUtc(expiresAt)} UTC. Make a new one.`,
    );
  if (owner?.ssoUntil && owner.ssoUntil <= now)
    throw new BelayError(
      "unauthorized",
      `This key works again once ${owner.name} signs in to Belay.`,
    );

  if (now.getTime() - (key.lastUsedAt?.getTime() ?? 0) > USE_NOTED_EVERY_MS)
    await db.apiKey.updateMany({ where, data: { lastUsedAt: now } });
  return {
    id: owner?.id ?? null,
    name: owner?.name ?? null,
    key: { id, name },
    role: isOutranked ? (owner.role === "approver" ? "approver" : "viewer") : role,
    hostIds: hostIdsOf(key) ?? undefined,
  };
}

export function requireHost({ hostIds }: Caller, { id, name }: Pick<Host, "id" | "name">): void {
  if (!hostIds || hostIds.includes(id)) return;
  throw new BelayError("forbidden", `This key is limited to other hosts than ${name}.`);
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
