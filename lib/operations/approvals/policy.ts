// Who may approve on a host, and how many of them must.
import { z } from "zod";
import { BelayError, plural, rowId, switchInput, wholeNumber } from "@/lib/base";
import { type Author, getHost, type Host, recordEvent, type Tx } from "@/lib/platform/db";
import { getExternalHost } from "@/lib/policy/hosts";
import { forAdmin, hasRole } from "@/lib/team/auth";

export const MAX_QUORUM = 10;

/** A person who is, or could be, on a host's list of approvers. */
export interface Candidate {
  id: string;
  name: string;
  isNamed: boolean;
  /** Enabled, and an approver or an admin. */
  isActive: boolean;
}

type Policy = Pick<Host, "quorum" | "highRiskQuorum" | "soloMode">;

const policyInput = z
  .object({
    hostId: rowId,
    quorum: wholeNumber("The ordinary quorum", 1, MAX_QUORUM),
    highRiskQuorum: wholeNumber("The high-risk quorum", 1, MAX_QUORUM),
    soloMode: switchInput,
    approverIds: z
      .array(z.string())
      .default([])
      .transform((ids) => [...new Set(ids)]),
  })
  .refine(
    ({ quorum, highRiskQuorum }) => highRiskQuorum >= quorum,
    "A high-risk command cannot need fewer people than an ordinary one.",
  );

export async function listCandidates(db: Tx, hostId: number): Promise<Candidate[]> {
  const users = await db.user.findMany({
    orderBy: { createdAt: "asc" },
    include: { namedOn: { where: { hostId } } },
  });
  return users
    .map((user) => ({
      id: user.id,
      name: user.name,
      isNamed: user.namedOn.length > 0,
      isActive: user.disabledAt === null && hasRole(user, "approver"),
    }))
    .filter(({ isNamed, isActive }) => isNamed || isActive);
}

/** Who may approve: the named people, or all if none is named. Disabled names still restrict it. */
export function eligibleAmong(people: Candidate[]): Candidate[] {
  const namesPeople = people.some(({ isNamed }) => isNamed);
  return people.filter(({ isActive, isNamed }) => isActive && (isNamed || !namesPeople));
}

/** Says which requests could never gather their quorum, if any. */
export function findShortage(policy: Policy, people: Candidate[]): string | undefined {
  const { length } = eligibleAmong(people);
  if (length < policy.highRiskQuorum) return describeTooFew(policy, length);
  if (policy.soloMode || length > policy.highRiskQuorum) return undefined;
  const what = length > policy.quorum ? "A high-risk command" : "A command";
  return `${what} started by someone who approves here can never be approved: solo mode is off, and too few others may approve.`;
}

export const savePolicy = forAdmin(policyInput, async (tx, actor, data) => {
  const { hostId, approverIds, ...policy } = data;
  if (hostId !== (await getExternalHost(tx)).id) await getHost(tx, hostId);
  const known = new Set((await listCandidates(tx, hostId)).map(({ id }) => id));
  if (!approverIds.every((id) => known.has(id))) {
    throw new BelayError("invalid", "Only an approver or an admin who is enabled can be named.");
  }
  await storePolicy(tx, actor, data);
  const { length } = eligibleAmong(await listCandidates(tx, hostId));
  if (length < policy.highRiskQuorum) {
    throw new BelayError("invalid", describeTooFew(policy, length));
  }
});

export async function storePolicy(
  tx: Tx,
  by: Author,
  data: z.output<typeof policyInput>,
): Promise<void> {
  const { hostId, approverIds, ...policy } = data;
  await tx.approver.deleteMany({ where: { hostId } });
  await tx.approver.createMany({ data: approverIds.map((userId) => ({ hostId, userId })) });
  await tx.host.update({ where: { id: hostId }, data: policy });
  await recordEvent(tx, { type: "host.approvals_changed", data, by });
}

function describeTooFew({ highRiskQuorum }: Policy, eligible: number): string {
  const who = eligible === 0 ? "nobody" : `only ${plural(eligible, "person", "people")}`;
  return `A quorum of ${highRiskQuorum} cannot be met, as ${who} may approve here. Lower it, or add people.`;
}
