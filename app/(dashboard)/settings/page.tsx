import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { LimitsForm } from "@/components/settings/limits-form";
import { SettingsHeader } from "@/components/settings/settings-header";
import { Section } from "@/components/ui";
import { readLimits } from "@/lib/team/settings";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(): Promise<ReactNode> {
  const { ctx, isAdmin } = await requireCaller();
  return (
    <>
      <SettingsHeader current="/settings" isAdmin={isAdmin} />
      <Section title="Limits">
        <LimitsForm limits={await readLimits(ctx.db)} mayEdit={isAdmin} />
      </Section>
    </>
  );
}
