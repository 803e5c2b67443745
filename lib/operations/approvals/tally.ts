// Counts a request's votes by the host's settings and people's roles as they are now.
import { HIGH_RISK } from "@/lib/engine/guard";
import type { Tx } from "@/lib/platform/db";
import { type Actor, hasRole } from "@/lib/team/auth";
import { type Candidate, eligibleAmong, listCandidates } from "./policy";

export interface Tally {
  quorum: number;
  /** How many more people must approve. */
  missing: number;
  votes: { userId: string; name: string; counts: boolean }[];
  /** Those who may approve and have not yet. */
  awaited: Candidate[];
  requesterId: string | null;
  /** The command's requesters, who may not approve it. Empty in solo mode. */
  barred: string[];
}

export async function readTally(db: Tx, approvalId: number): Promise<Tally> {
  const { risk, votes, step } = await db.approval.findUniqueOrThrow({
    where: { id: approvalId },
    select: {
      risk: true,
      votes: { orderBy: { createdAt: "asc" }, include: { user: { select: { name: true } } } },
      step: { select: { id: true, run: { select: { requesterId: true, host: true } } } },
    },
  });
  const { requesterId, host } = step.run;
  const quorum = risk >= HIGH_RISK ? host.highRiskQuorum : host.quorum;
  const barred = host.soloMode ? [] : await requestersOf(db, step.id);
  const voters = eligibleAmong(await listCandidates(db, host.id)).filter(
    ({ id }) => !barred.includes(id),
  );
  const awaited = voters.filter(({ id }) => !votes.some(({ userId }) => userId === id));
  return {
    quorum,
    missing: Math.max(0, quorum - (voters.length - awaited.length)),
    votes: votes.map(({ userId, user }) => ({
      userId,
      name: user.name,
      counts: voters.some(({ id }) => id === userId),
    })),
    awaited,
    requesterId,
    barred,
  };
}

/** Who asked for a command, including in earlier runs if it was resubmitted unedited and unwaived. */
async function requestersOf(db: Tx, stepId: number): Promise<string[]> {
  const { command, run, replaces } = await db.step.findUniqueOrThrow({
    where: { id: stepId },
    select: {
      command: true,
      run: { select: { requesterId: true, waiver: true } },
      replaces: { select: { id: true, command: true } },
    },
  });
  const earlier =
    replaces?.command === command && !run.waiver ? await requestersOf(db, replaces.id) : [];
  return run.requesterId === null ? earlier : [run.requesterId, ...earlier];
}

export function whyNotApprove(tally: Tally, actor: Actor): string | undefined {
  if (!hasRole(actor, "approver")) return "You are a viewer. An approver must decide.";
  if (tally.awaited.some(({ id }) => id === actor.id)) return undefined;
  if (tally.votes.some(({ userId, counts }) => counts && userId === actor.id)) {
    // If the quorum was lowered to the votes already given, one voter must approve again.
    return tally.missing === 0 ? undefined : "You have approved this. It needs someone else too.";
  }
  return tally.barred.includes(actor.id)
    ? "You asked for this command, and solo mode is off on this host, so you cannot approve it."
    : "You are not among the people who may approve on this host.";
}
