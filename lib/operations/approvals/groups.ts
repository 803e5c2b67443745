// Groups of approvers, which a rule can name with `decided_by`.
import { z } from "zod";
import { BelayError, orBlank, plural, rowId, typedText, wholeNumber } from "@/lib/base";
import { GROUP_NAME, isGroup } from "@/lib/engine/rules";
import { jsonColumn, recordEvent, type Tx } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { forAdmin, hasRole } from "@/lib/team/auth";
import { MAX_QUORUM } from "./policy";

export interface Group {
  id: number;
  name: string;
  quorum: number;
  channel: { id: number; name: string } | null;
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
  return groups.map(({ id, name, quorum, channel, members }) => ({
    ...{ id, name, quorum, channel },
    members: members.map(({ user }) => ({
      id: user.id,
      name: user.name,
      isActive: user.disabledAt === null && hasRole(user, "approver"),
    })),
  }));
}

const groupInput = z.object({
  /** Left out for a new group. */
  groupId: rowId.optional(),
  name: typedText("The name", 40)
    .toLowerCase()
    .regex(GROUP_NAME, "Use letters, digits and dashes for the name, as in dba or on-call.")
    .refine(isGroup, "In a rule, that word already means something else. Choose another name."),
  quorum: wholeNumber("The quorum", 1, MAX_QUORUM),
  memberIds: z.array(z.string()).default([]),
  channelId: orBlank(rowId).default(null),
});

/** Rules know a group by its name, so that never changes. */
export const saveGroup = forAdmin(groupInput, async (tx, actor, input) => {
  const { groupId, name, quorum, memberIds, channelId } = input;
  const existing = await tx.approverGroup.findUnique({ where: { name } });
  if (existing?.id !== groupId) {
    const message = existing ? `There is already a group ${name}.` : `There is no group ${name}.`;
    throw new BelayError("conflict", message);
  }
  const members = await tx.user.findMany({
    where: { id: { in: memberIds }, disabledAt: null, role: { in: ["approver", "admin"] } },
    orderBy: { createdAt: "asc" },
  });
  if (members.length < new Set(memberIds).size)
    throw new BelayError("invalid", "Only an approver or an admin who is enabled can be a member.");
  if (members.length < quorum) {
    const has = plural(members.length, "member");
    const message = `A quorum of ${quorum} cannot be met by ${has}. Tick more people${quorum > 1 ? ", or lower it" : ""}.`;
    throw new BelayError("invalid", message);
  }
  const channel = channelId ? await tx.channel.findUnique({ where: { id: channelId } }) : null;
  if (channelId && !channel)
    throw new BelayError("not_found", "That channel has been removed. Choose another.");

  const { id } = await tx.approverGroup.upsert({
    where: { name },
    create: { name, quorum, channelId },
    update: { quorum, channelId },
  });
  await tx.groupMember.deleteMany({ where: { groupId: id } });
  await tx.groupMember.createMany({ data: members.map((it) => ({ groupId: id, userId: it.id })) });
  const data = {
    name,
    quorum,
    members: members.map((it) => it.name),
    channel: channel?.name ?? null,
  };
  await recordEvent(tx, { type: "settings.group_saved", data, by: actor });
});

export const removeGroup = forAdmin(z.object({ groupId: rowId }), async (tx, actor, input) => {
  const group = await tx.approverGroup.findUnique({ where: { id: input.groupId } });
  if (!group) throw new BelayError("not_found", "That group has already been removed.");
  await tx.approverGroup.delete({ where: { id: group.id } });
  await recordEvent(tx, { type: "settings.group_removed", data: { name: group.name }, by: actor });
});
