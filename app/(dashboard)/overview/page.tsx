import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { EmergencyNotice } from "@/components/overview/emergency-notice";
import { Cost, OnFire, Stopped, Waiting } from "@/components/overview/panels";
import { PageHeader, Section } from "@/components/ui/layout";
import { hasRole } from "@/lib/auth/roles";
import { viewOverview } from "@/lib/incidents/overview";
import { REMINDER_MINUTES } from "@/lib/notifications/emergencies";
import { viewCaps } from "@/lib/spend/report/view";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage(): Promise<ReactNode> {
  const { ctx, actor } = await requireCaller();
  const overview = await viewOverview(ctx.db, actor);
  const mayAct = hasRole(actor, "approver");
  return (
    <>
      <PageHeader title="Overview" />
      {overview.emergencies.length > 0 && (
        <Section
          title="Emergencies"
          lead={`Every channel hears of each again every ${REMINDER_MINUTES} minutes, until it is acknowledged or over.`}
        >
          {overview.emergencies.map((emergency) => (
            <EmergencyNotice key={emergency.id} emergency={emergency} mayAct={mayAct} />
          ))}
        </Section>
      )}
      <div className="grid gap-6 lg:grid-cols-2">
        <Waiting {...overview} />
        <OnFire {...overview} />
        <Stopped {...overview} />
        <Cost caps={await viewCaps(ctx)} />
      </div>
    </>
  );
}
