// Who is calling, whether they may, and whether they call too often.
import type { IncomingMessage } from "node:http";
import { BelayError, formatNumber, MINUTE_MS } from "@/lib/base";
import type { KeyRole, Tx } from "@/lib/platform/db";
import { type Caller, findCaller } from "@/lib/team/auth";

const REQUESTS_A_MINUTE = 6000;

export type Gate = (
  key: string | undefined,
  needs: { roles: KeyRole[]; hasNoRateLimit?: boolean; keepsToHosts?: boolean },
) => Promise<Caller>;

export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(\S+) *$/i.exec(headers.authorization ?? "")?.[1];
}

export function createGate(db: Tx, mostAMinute: number = REQUESTS_A_MINUTE): Gate {
  const minutes = new Map<number, { since: number; requests: number }>();

  function count(keyId: number): void {
    const last = minutes.get(keyId);
    const isCurrent = last && Date.now() - last.since < MINUTE_MS;
    const minute = isCurrent ? last : { since: Date.now(), requests: 0 };
    minutes.set(keyId, minute);
    if (++minute.requests <= mostAMinute) return;
    const limit = formatNumber(mostAMinute);
    throw new BelayError(
      "rate_limited",
      `This key is over the limit of ${limit} requests a minute.`,
    );
  }

  return async (key, { roles, hasNoRateLimit, keepsToHosts }) => {
    const caller = await findCaller(db, key);
    if (!caller) {
      const how = "Send `Authorization: Bearer KEY`, with a key from `belay token create`.";
      throw new BelayError("unauthorized", `The key is missing, wrong or revoked. ${how}`);
    }
    if (!roles.includes(caller.role)) {
      const needed = `It needs one of: ${roles.join(", ")}.`;
      throw new BelayError("forbidden", `This key's role is ${caller.role}. ${needed}`);
    }
    if (caller.hostIds && !keepsToHosts)
      throw new BelayError(
        "forbidden",
        "This key is limited to some hosts, so it cannot use a route that covers all of them.",
      );
    if (!hasNoRateLimit) count(caller.key.id);
    return caller;
  };
}
