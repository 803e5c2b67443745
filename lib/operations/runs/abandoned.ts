// Runs whose key or person has lost access. They are ended, so that nothing more starts in that
// name and no approval waits for an agent that can no longer collect it.
import type { Author, Run, RunStatus, Tx } from "@/lib/platform/db";
import { hasRole } from "@/lib/team/auth";
import { endAsCancelled } from "./cancel";

type Origin = Pick<Run, "status" | "keyId" | "keyName" | "requesterId">;

/** A run whose command is running, or has an unknown outcome, is not ended until that is over. */
const BETWEEN_COMMANDS: RunStatus[] = ["working", "waiting", "held"];

/** Why this run must end now, if it must. */
export async function whyAbandoned(db: Tx, run: Origin): Promise<string | undefined> {
  const { status, keyId, keyName, requesterId } = run;
  if (!BETWEEN_COMMANDS.includes(status)) return undefined;
  const key = keyId === null ? undefined : await db.apiKey.findUnique({ where: { id: keyId } });
  if (key === null) return `The key “${keyName}”, which started it, was revoked.`;
  const isPast = (date?: Date | null): boolean => !!date && date <= new Date();
  if (isPast(key?.expiresAt)) return `The key “${keyName}”, which started it, has expired.`;
  const person = requesterId ? await db.user.findUnique({ where: { id: requesterId } }) : null;
  if (person?.disabledAt) return `${person.name}, who started it, was disabled.`;
  if (person && isPast(person.ssoUntil))
    return `The sign-on provider no longer vouches for ${person.name}, who started it.`;
  if (keyId !== null && person && !hasRole(person, "approver"))
    return `${person.name}, whose key started it, is no longer an approver.`;
  return undefined;
}

/** Ends the open runs of a key or a person. Call it in the transaction that removes their access. */
export async function endAbandonedRuns(
  tx: Tx,
  origin: { keyId: number } | { requesterId: string },
  by: Author,
): Promise<void> {
  const open = await tx.run.findMany({ where: { ...origin, status: { in: BETWEEN_COMMANDS } } });
  for (const run of open) {
    const why = await whyAbandoned(tx, run);
    if (why) await endAsCancelled(tx, run.id, why, by);
  }
}
