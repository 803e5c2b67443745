import { Wallet } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { AgentSpend, AgentSpendLink } from "@/components/spend/agent-spend";
import { AssumedCharges } from "@/components/spend/assumed-charges";
import { Caps } from "@/components/spend/caps";
import { CostTable } from "@/components/spend/cost-table";
import { DailyCharts } from "@/components/spend/daily-charts";
import { SpendHeader } from "@/components/spend/spend-header";
import { LatencyTable, SettledTable, TopTierCard } from "@/components/spend/tier-figures";
import { EmptyCard, Section, TextLink } from "@/components/ui";
import { nameMonth, type Spend, viewAgentSpend, viewSpend } from "@/lib/team/spend";

export const metadata: Metadata = { title: "Spend" };

type Props = { searchParams: Promise<{ month?: unknown }> };

export default async function SpendPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx, isAdmin } = await requireCaller();
  const spend = await viewSpend(ctx, (await searchParams).month);
  const agents = await viewAgentSpend(ctx, spend.month);
  return (
    <>
      <SpendHeader spend={spend} />
      <Caps spend={spend} />
      {agents && <AgentSpendLink spend={agents} />}
      <AssumedCharges spend={spend} isAdmin={isAdmin} />
      {spend.total.calls > 0 ? <Month spend={spend} /> : <NoCalls spend={spend} />}
      {spend.months.length > 0 && (
        <CostTable
          title="Month by month"
          heading="Month"
          lines={spend.months}
          actions={
            <a className="link" href="/api/internal/spend" download>
              Export all months
            </a>
          }
        />
      )}
      <AgentSpend month={spend.month} spend={agents} publicUrl={ctx.config.publicUrl} />
    </>
  );
}

function Month({ spend }: { spend: Spend }): ReactNode {
  return (
    <>
      <Section title="Cost per tier by day">
        <DailyCharts days={spend.days} />
      </Section>
      <div className="grid gap-x-4 gap-y-6 lg:grid-cols-2">
        <CostTable title="By tier" heading="Tier" lines={spend.tiers} />
        <SettledTable settled={spend.settled} />
        <LatencyTable latencies={spend.latencies} />
        <TopTierCard topTier={spend.topTier} />
        <CostTable title="By model" heading="Model" lines={spend.models} />
        <CostTable title="By task type" heading="Task type" lines={spend.taskTypes} />
        <CostTable title="By host" heading="Host" lines={spend.hosts} />
        <CostTable title="By requester" heading="Requester" lines={spend.requesters} />
      </div>
      <CostTable title="Costliest runs" heading="Run" lines={spend.runs} />
    </>
  );
}

function NoCalls({ spend: { month, currentMonth, settled } }: { spend: Spend }): ReactNode {
  const isCurrent = month === currentMonth;
  return (
    <>
      <EmptyCard icon={Wallet} title={`No model calls in ${nameMonth(month)}`}>
        <TextLink href={isCurrent ? "/" : "/spend"}>
          {isCurrent ? "Start a task, and its cost shows here" : "Go to this month"}
        </TextLink>
      </EmptyCard>
      {Object.values(settled).some(Boolean) && <SettledTable settled={settled} />}
    </>
  );
}
