import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { AddHostForm, HostCard } from "@/components/hosts/host-forms";
import { SettingsHeader } from "@/components/settings/settings-header";
import { Section } from "@/components/ui";
import { listCandidates } from "@/lib/operations/approvals";
import { listHosts } from "@/lib/platform/db";

export const metadata: Metadata = { title: "Hosts" };

export default async function HostsPage(): Promise<ReactNode> {
  const { ctx, isAdmin } = await requireCaller();
  const hosts = await Promise.all(
    (await listHosts(ctx.db)).map(async (host) => ({
      host,
      people: await listCandidates(ctx.db, host.id),
    })),
  );
  return (
    <>
      <SettingsHeader current="/settings/hosts" isAdmin={isAdmin} />
      <Section title="Hosts">
        {hosts.map(({ host, people }) => (
          <HostCard key={host.id} host={host} people={people} mayEdit={isAdmin} />
        ))}
      </Section>
      {isAdmin && (
        <Section
          title="Add this machine"
          lead="Commands will really run here, as the user that runs Belay. Where the fence works, it keeps protected paths read-only for them."
        >
          <AddHostForm label="Add this machine" />
        </Section>
      )}
      {isAdmin && (
        <Section
          title="Add a host over SSH"
          lead="Belay signs in with its user's ssh config and agent. The host needs nothing installed, except bubblewrap for the fence."
        >
          <AddHostForm label="Add a host over SSH" isRemote />
        </Section>
      )}
    </>
  );
}
