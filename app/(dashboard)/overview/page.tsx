import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { EmergencyList } from "@/components/overview/emergency-list";
import { Cost, OnFire, Stopped, Waiting } from "@/components/overview/panels";
import { Welcome } from "@/components/overview/welcome";
import { PageHeader } from "@/components/ui";
import { viewOverview } from "@/lib/insight/views";
import { messageOfEmergency, REMINDER_MINUTES } from "@/lib/team/notifications";
import { viewCaps } from "@/lib/team/spend";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage(): Promise<ReactNode> {
  const { ctx, actor, mayAct } = await requireCaller();
  const overview = await viewOverview(ctx.db, actor);
  const isUnused = (await ctx.db.run.findFirst({ select: { id: true } })) === null;
  return (
    <>
      <PageHeader title="Overview" />
      {isUnused && <Welcome />}
      <EmergencyList
        pending={overview.emergencies.map((emergency) => ({
          ...messageOfEmergency(emergency),
          ...{ id: emergency.id, raisedAt: emergency.raisedAt },
        }))}
        lead={`Every channel is reminded of each one every ${REMINDER_MINUTES} minutes, until it is acknowledged or over.`}
        mayAct={mayAct}
      />
      <div className="grid gap-6 lg:grid-cols-2">
        <Waiting {...overview} />
        <OnFire {...overview} />
        <Stopped {...overview} />
        <Cost caps={await viewCaps(ctx)} />
      </div>
    </>
  );
}
