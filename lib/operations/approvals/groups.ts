// Groups of approvers, which a rule can name with `decided_by`.
import { z } from "zod";
import { BelayError, orBlank, plural, rowId, typedText, wholeNumber } from "@/lib/base";
import { GROUP_NAME, isGroup } from "@/lib/engine/rules";
import { type Author, jsonColumn, recordEvent, type Tx, type User } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { forAdmin, hasRole, ssoGroupsOf } from "@/lib/team/auth";
import { MAX_QUORUM } from "./policy";

export interface Group {
  id: number;
  name: string;
  quorum: number;
  channel: { id: number; name: string } | null;
  ssoGroup: string | null;
  /** `isActive`: enabled, and an approver or an admin. */
  members: { id: string; name: string; isActive: boolean }[];
}

export const groupsOf = jsonColumn("Approval", "groups", z.array(z.string()).nullable());

export function groupsNamedIn({ deciders = [] }: Pick<StoredAssessment, "deciders">): string[] {
  return [...new Set(deciders.filter(isGroup))].sort();
}

/** All of them, or those of `names` that exist. */
export async function listGroups(db: Tx, names?: string[]): Promise<Group[]> {
  if (names?.length === 0) return [];
  const groups = await db.approverGroup.findMany({
    where: names && { name: { in: names } },
    orderBy: { id: "asc" },
    include: {
      channel: { select: { id: true, name: true } },
      members: { orderBy: { user: { createdAt: "asc" } }, include: { user: true } },
    },
  });
  return groups.map(({ id, name, quorum, channel, ssoGroup, members }) => ({
    ...{ id, name, quorum, channel, ssoGroup },
    members: members.map(({ user }) => ({
      id: user.id,
      name: user.name,
      isActive: user.disabledAt === null && hasRole(user, "approver"),
    })),
  }));
}

export const groupNameInput = typedText("The name", 40)
  .toLowerCase()
  .regex(GROUP_NAME, "Use letters, digits and dashes for the name, as in dba or on-call.")
  .refine(isGroup, "In a rule, that word already means something else. Choose another name.");

const groupInput = z.object({
  /** Left out for a new group. */
  groupId: rowId.optional(),
  name: groupNameInput,
  quorum: wholeNumber("The quorum", 1, MAX_QUORUM),
  memberIds: z.array(z.string()).default([]),
  ssoGroup: orBlank(typedText("The provider's group", 300)).default(null),
  channelId: orBlank(rowId).default(null),
});

/** Rules know a group by its name, so that never changes. */
export const saveGroup = forAdmin(groupInput, async (tx, actor, { groupId, ...group }) => {
  const { name, quorum, memberIds, channelId } = group;
  const existing = await tx.approverGroup.findUnique({ where: { name } });
  if (existing?.id !== groupId) {
    const message = existing ? `There is already a group ${name}.` : `There is no group ${name}.`;
    throw new BelayError("conflict", message);
  }
  if (!group.ssoGroup) await requireEnough(tx, memberIds, quorum);
  if (channelId && !(await tx.channel.findUnique({ where: { id: channelId } })))
    throw new BelayError("not_found", "That channel has been removed. Choose another.");
  // The page does not offer those who have yet to join, so it cannot have dropped them.
  const awaited = await tx.user.findMany({
    where: { isAwaited: true, groups: { some: { group: { name } } } },
  });
  await storeGroup(tx, actor, {
    ...group,
    memberIds: [...memberIds, ...awaited.map(({ id }) => id)],
  });
});

/** With an `ssoGroup`, the members are those who had it at their last sign-in. */
export async function storeGroup(
  tx: Tx,
  by: Author,
  { name, memberIds, ...settings }: Omit<z.output<typeof groupInput>, "groupId">,
): Promise<void> {
  const { quorum, ssoGroup } = settings;
  const members = (await tx.user.findMany({ orderBy: { createdAt: "asc" } })).filter((user) =>
    ssoGroup ? ssoGroupsOf(user)?.includes(ssoGroup) : memberIds.includes(user.id),
  );
  const { id, channel } = await tx.approverGroup.upsert({
    where: { name },
    create: { name, ...settings },
    update: settings,
    include: { channel: true },
  });
  await tx.groupMember.deleteMany({ where: { groupId: id } });
  await tx.groupMember.createMany({ data: members.map((it) => ({ groupId: id, userId: it.id })) });
  const data = {
    name,
    quorum,
    members: members.map((it) => it.name),
    channel: channel?.name ?? null,
    ssoGroup: ssoGroup ?? undefined,
  };
  await recordEvent(tx, { type: "settings.group_saved", data, by });
}

/** Puts a person into exactly those groups that follow one of theirs, and returns their names. */
export async function followSsoGroups(tx: Tx, user: User): Promise<string[]> {
  const userId = user.id;
  const where = { ssoGroup: { in: ssoGroupsOf(user) ?? [] } };
  const theirs = await tx.approverGroup.findMany({ where, orderBy: { name: "asc" } });
  await tx.groupMember.deleteMany({ where: { userId, group: { ssoGroup: { not: null } } } });
  await tx.groupMember.createMany({ data: theirs.map(({ id }) => ({ groupId: id, userId })) });
  return theirs.map(({ name }) => name);
}

export const removeGroup = forAdmin(z.object({ groupId: rowId }), async (tx, actor, input) => {
  const group = await tx.approverGroup.findUnique({ where: { id: input.groupId } });
  if (!group) throw new BelayError("not_found", "That group has already been removed.");
  await dropGroup(tx, actor, group.name);
});

export async function dropGroup(tx: Tx, by: Author, name: string): Promise<void> {
  await tx.approverGroup.delete({ where: { name } });
  await recordEvent(tx, { type: "settings.group_removed", data: { name }, by });
}

async function requireEnough(tx: Tx, memberIds: string[], quorum: number): Promise<void> {
  const members = await tx.user.count({
    where: { id: { in: memberIds }, disabledAt: null, role: { in: ["approver", "admin"] } },
  });
  if (members < new Set(memberIds).size)
    throw new BelayError("invalid", "Only an approver or an admin who is enabled can be a member.");
  if (members >= quorum) return;
  const remedy = `Tick more people${quorum > 1 ? ", or lower it" : ""}.`;
  throw new BelayError(
    "invalid",
    `A quorum of ${quorum} cannot be met by ${plural(members, "member")}. ${remedy}`,
  );
}
