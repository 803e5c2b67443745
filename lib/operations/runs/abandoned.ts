// Runs of a key or a person that has since lost access. Nothing more may start in their name, and
// a hook's agent could never come back for its answer.
import type { Author, Run, RunStatus, Tx } from "@/lib/platform/db";
import { loadRun } from "./load";
import { describeEnding } from "./outcome";
import { endRun } from "./transitions";

type Origin = Pick<Run, "status" | "keyId" | "keyName" | "requesterId">;

/** A command that is running, or whose outcome is unknown, is seen through first. */
const BETWEEN_COMMANDS: RunStatus[] = ["working", "waiting", "held"];

/** Why this run must end now, if it must. */
export async function whyAbandoned(db: Tx, run: Origin): Promise<string | undefined> {
  const { status, keyId, keyName, requesterId } = run;
  if (!BETWEEN_COMMANDS.includes(status)) return undefined;
  if (keyId !== null && (await db.apiKey.count({ where: { id: keyId } })) === 0)
    return `The key “${keyName}”, which started it, was revoked.`;
  const person = requesterId ? await db.user.findUnique({ where: { id: requesterId } }) : null;
  if (person?.disabledAt) return `${person.name}, who started it, was disabled.`;
  if (keyId !== null && person?.role === "viewer")
    return `${person.name}, whose key started it, was made a viewer.`;
  return undefined;
}

export async function endAbandonedRun(
  tx: Tx,
  runId: number,
  why: string,
  by?: Author,
): Promise<void> {
  const run = await loadRun(tx, runId);
  await endRun(tx, runId, describeEnding({ ...run, cancelAsked: true }, why), by);
}

/** Call it in the transaction that takes the access away. */
export async function endAbandonedRuns(
  tx: Tx,
  origin: { keyId: number } | { requesterId: string },
  by: Author,
): Promise<void> {
  const open = await tx.run.findMany({ where: { ...origin, status: { in: BETWEEN_COMMANDS } } });
  for (const run of open) {
    const why = await whyAbandoned(tx, run);
    if (why) await endAbandonedRun(tx, run.id, why, by);
  }
}
