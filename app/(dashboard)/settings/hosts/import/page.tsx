import { Server } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { explained } from "@/app/_lib/act";
import { requireCaller } from "@/app/_lib/caller";
import { ImportHostsForm } from "@/components/hosts/host-forms";
import { SettingsHeader } from "@/components/settings/settings-header";
import { EmptyCard, Notice, Section, TextLink } from "@/components/ui";
import { sshConfigFile } from "@/lib/platform/machines";
import { listImportable } from "@/lib/policy/hosts";

export const metadata: Metadata = { title: "Import hosts" };

export default async function ImportHostsPage(): Promise<ReactNode> {
  const { ctx, actor, isAdmin } = await requireCaller();
  const header = <SettingsHeader current="/settings/hosts" isAdmin={isAdmin} />;
  if (!isAdmin) return header;
  const found = await explained(() => listImportable(ctx, actor));
  return (
    <>
      {header}
      <Section
        title="Import from the SSH config"
        lead={`The hosts in ${sshConfigFile()} that Belay does not have yet.`}
      >
        {"error" in found ? (
          <Notice tone="bad" title={found.error} />
        ) : found.length > 0 ? (
          <ImportHostsForm aliases={found} />
        ) : (
          <EmptyCard icon={Server} title="There are none">
            Add a <code>Host</code> line for each to that file, or{" "}
            <TextLink href="/settings/hosts/new">add one by its address</TextLink>.
          </EmptyCard>
        )}
      </Section>
    </>
  );
}
