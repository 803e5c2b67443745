// Counts a request's votes by the host's settings and people's roles as they are now.
import { HIGH_RISK } from "@/lib/engine/guard";
import { isRuleSet, type Tx } from "@/lib/platform/db";
import { getExternalHost } from "@/lib/policy/hosts";
import { type GrantSpan, spanOf } from "./grant-terms";
import { groupsOf, listGroups } from "./groups";
import { countMissing, findHelpful, type Panel, toPanel } from "./panels";
import { type Candidate, eligibleAmong, listCandidates } from "./policy";

export interface GroupTally extends Panel {
  name: string;
  exists: boolean;
  quorum: number;
}

export interface Tally {
  quorum: number;
  /** How many more people must approve. */
  missing: number;
  votes: { userId: string; name: string; counts: boolean }[];
  /** Those who may approve and have not yet. */
  awaited: Candidate[];
  /** Those that the rules name. Each needs its own quorum, besides the host's. */
  groups: GroupTally[];
  /** The grant that everyone who has voted asked for. */
  proposedGrant?: GrantSpan;
  requesterId: string | null;
  /** The command's requesters, who may not approve it. Empty in solo mode. */
  barred: string[];
}

export async function readTally(db: Tx, approvalId: number): Promise<Tally> {
  const approval = await db.approval.findUniqueOrThrow({
    where: { id: approvalId },
    select: {
      id: true,
      risk: true,
      groups: true,
      votes: { orderBy: { createdAt: "asc" }, include: { user: { select: { name: true } } } },
      step: { select: { id: true, run: { select: { requesterId: true, host: true } } } },
    },
  });
  const { risk, votes, step } = approval;
  const { requesterId } = step.run;
  // Agents in a cluster are approved as the team's other agents are.
  const host = isRuleSet(step.run.host) ? await getExternalHost(db) : step.run.host;
  const quorum = risk >= HIGH_RISK ? host.highRiskQuorum : host.quorum;
  const barred = host.soloMode ? [] : await requestersOf(db, step.id);
  const candidates = await listCandidates(db, host.id);
  const names = groupsOf(approval) ?? [];
  const known = await listGroups(db, names);
  const voted = votes.map(({ userId }) => userId);
  const mayVote = (people: Pick<Candidate, "id" | "isActive">[]): string[] =>
    people.filter(({ id, isActive }) => isActive && !barred.includes(id)).map(({ id }) => id);

  const approvers = mayVote(eligibleAmong(candidates));
  const groups = names.map((name): GroupTally => {
    const group = known.find((it) => it.name === name);
    // A group that does not exist has nobody to say yes.
    const needed = group?.quorum ?? 1;
    const panel = toPanel(needed, mayVote(group?.members ?? []), voted);
    return { name, exists: group !== undefined, quorum: needed, ...panel };
  });
  const voters = [...approvers, ...known.flatMap(({ members }) => mayVote(members))];
  const ofHost = toPanel(quorum, approvers, voted);
  const helpful = findHelpful(ofHost, groups);
  const missing = countMissing([ofHost, ...groups]);
  const counted = voted.filter((id) => voters.includes(id)).length;
  const grant = votes.length > 0 ? await db.grant.findUnique({ where: { approvalId } }) : null;
  return {
    quorum: groups.length > 0 ? counted + missing : quorum,
    missing,
    votes: votes.map(({ userId, user }) => ({
      userId,
      name: user.name,
      counts: voters.includes(userId),
    })),
    awaited: candidates.filter(({ id }) => helpful.includes(id)),
    groups,
    proposedGrant: grant ? spanOf(grant) : undefined,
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
