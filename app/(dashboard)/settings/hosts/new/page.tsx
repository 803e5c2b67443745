import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { AddHostForm } from "@/components/hosts/host-forms";
import { SettingsHeader } from "@/components/settings/settings-header";
import { Section } from "@/components/ui";

export const metadata: Metadata = { title: "Add a host" };

export default async function NewHostPage(): Promise<ReactNode> {
  const { isAdmin } = await requireCaller();
  return (
    <>
      <SettingsHeader current="/settings/hosts" isAdmin={isAdmin} />
      {isAdmin && (
        <>
          <Section
            title="Add this machine"
            lead="Commands will really run here, as the user that runs Belay. Where the fence works, it keeps protected paths read-only for them."
          >
            <AddHostForm label="Add this machine" />
          </Section>
          <Section
            title="Add a host over SSH"
            lead="Belay signs in with its user's ssh config and agent. The host needs nothing installed, except bubblewrap for the fence."
          >
            <AddHostForm label="Add a host over SSH" isRemote />
          </Section>
        </>
      )}
    </>
  );
}
