import type { ReactNode } from "react";
import { Card, Section } from "@/components/ui";
import { listGroups } from "@/lib/operations/approvals";
import type { Tx } from "@/lib/platform/db";
import type { People } from "@/lib/team/auth";
import { NewGroupForm } from "./group-form";
import { GroupList } from "./group-list";

export async function GroupsSection({
  db,
  users,
}: {
  db: Tx;
  users: People["users"];
}): Promise<ReactNode> {
  const groups = await listGroups(db);
  const choices = {
    people: users
      .filter(({ role, disabledAt }) => role !== "viewer" && !disabledAt)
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
