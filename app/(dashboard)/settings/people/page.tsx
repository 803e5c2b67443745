import { Users } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { GroupsSection } from "@/components/people/groups-section";
import { InviteForm } from "@/components/people/invite-form";
import { PeopleList } from "@/components/people/people-list";
import { SsoSection } from "@/components/people/sso-section";
import { SettingsHeader } from "@/components/settings/settings-header";
import { EmptyState, Section } from "@/components/ui";
import { listPeople } from "@/lib/team/auth";

export const metadata: Metadata = { title: "People" };

export default async function PeoplePage(): Promise<ReactNode> {
  const { ctx, actor, isAdmin } = await requireCaller();
  const people = isAdmin && (await listPeople(ctx, actor));
  return (
    <>
      <SettingsHeader current="/settings/people" isAdmin={isAdmin} />
      {people ? (
        <>
          <Section
            title="People"
            lead="Disabling someone ends their sign-ins and open runs, and keeps their history."
          >
            <PeopleList {...people} hasSso={!!ctx.auth.provider} />
          </Section>
          {ctx.auth.provider && <SsoSection settings={ctx.auth.provider.settings} />}
          {ctx.auth.hasPasswords && (
            <Section
              title="Invite someone"
              lead="Viewers read. Auditors also read the audit log. Approvers start runs, decide and pause. Admins do all that, and change settings."
            >
              <InviteForm />
            </Section>
          )}
          <GroupsSection db={ctx.db} users={people.users} hasSso={!!ctx.auth.provider} />
        </>
      ) : (
        <EmptyState
          icon={Users}
          title={`You are signed in as ${actor.name}, with the ${actor.role} role`}
        >
          Ask an admin to invite someone or to change a role.
        </EmptyState>
      )}
    </>
  );
}
