import type { ReactNode } from "react";
import { Card, Section } from "@/components/ui";
import { listGroups } from "@/lib/operations/approvals";
import type { Tx } from "@/lib/platform/db";
import { hasRole, type People } from "@/lib/team/auth";
import { NewGroupForm } from "./group-form";
import { GroupList } from "./group-list";

export async function GroupsSection({
  db,
  users,
  hasSso,
}: {
  db: Tx;
  users: People["users"];
  hasSso: boolean;
}): Promise<ReactNode> {
  const groups = await listGroups(db);
  const choices = {
    hasSso,
    people: users
      .filter((user) => hasRole(user, "approver") && !user.disabledAt)
      .map(({ id, name }) => ({ id, name })),
    channels: await db.channel.findMany({
      select: { id: true, name: true },
      orderBy: { id: "asc" },
    }),
  };
  return (
    <Section
      title="Approver groups"
      lead="Put “decided_by: dba” on a rule or an environment, and its commands wait for that group."
    >
      {groups.length > 0 && <GroupList groups={groups} {...choices} />}
      <Card className="p-4">
        <NewGroupForm {...choices} />
      </Card>
    </Section>
  );
}
