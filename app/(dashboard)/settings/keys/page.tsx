import { KeyRound } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { KeyForm } from "@/components/keys/key-form";
import { KeyList } from "@/components/keys/key-list";
import { SettingsHeader } from "@/components/settings/settings-header";
import { EmptyState, Section } from "@/components/ui";
import { listHostNames } from "@/lib/platform/db";
import { getExternalHost } from "@/lib/policy/hosts";
import { listKeys } from "@/lib/team/auth";

export const metadata: Metadata = { title: "API keys" };

export default async function KeysPage(): Promise<ReactNode> {
  const { ctx, actor, isAdmin, mayAct } = await requireCaller();
  const { id, name } = await getExternalHost(ctx.db);
  return (
    <>
      <SettingsHeader current="/settings/keys" isAdmin={mayAct} />
      {mayAct ? (
        <>
          <Section
            title={isAdmin ? "Keys" : "Your keys"}
            lead="Programs send a key as a Bearer token. A key cannot open the dashboard."
          >
            <KeyList keys={await listKeys(ctx.db, actor)} />
          </Section>
          <Section
            title="Create a key"
            lead="An agent key submits and can never approve. A viewer key reads. Your own approver key decides in your name."
          >
            <KeyForm isAdmin={isAdmin} hosts={[...(await listHostNames(ctx.db)), { id, name }]} />
          </Section>
        </>
      ) : (
        <EmptyState icon={KeyRound} title="Programs such as Alertmanager need a key">
          Ask an admin for one.
        </EmptyState>
      )}
    </>
  );
}
