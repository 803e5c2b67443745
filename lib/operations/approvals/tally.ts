// Where a request stands, by its host's settings and people's rights as they are now.
import { HIGH_RISK } from "@/lib/engine/guard";
import type { Tx } from "@/lib/platform/db";
import { type Actor, hasRole } from "@/lib/team/auth";
import { type Candidate, eligibleAmong, listCandidates } from "./policy";

export interface Tally {
  quorum: number;
  /** How many more people must approve. */
  missing: number;
  votes: { userId: string; name: string; counts: boolean }[];
  /** Those whose yes would count, and who have not given it. */
  awaited: Candidate[];
  requesterId: string | null;
  /** Those who asked for this command, where solo mode is off. */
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

/** Someone else's requeue does not make a command any less its author's. An edit or a waiver does. */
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
    // Lowering a quorum starts nothing by itself, so someone must say yes once more.
    return tally.missing === 0 ? undefined : "You have approved this. It needs someone else too.";
  }
  return tally.barred.includes(actor.id)
    ? "You asked for this command, and solo mode is off on this host, so you cannot approve it."
    : "You are not among the people who may approve on this host.";
}
