import { ListTree } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { ActivityChart } from "@/components/runs/activity-chart";
import { RunFilters } from "@/components/runs/run-filters";
import { RunList } from "@/components/runs/run-list";
import { ButtonLink, EmptyCard, PageHeader, TextLink } from "@/components/ui";
import { countRunsByDay } from "@/lib/insight/views";
import { listRuns, runFilter } from "@/lib/operations/runs";

export const metadata: Metadata = { title: "Runs" };

type Props = { searchParams: Promise<unknown> };

export default async function RunsPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx } = await requireCaller();
  const filter = runFilter.parse(await searchParams);
  const hasSessions = (await ctx.db.agentSession.findFirst({ select: { id: true } })) !== null;
  const isFiltered = Object.values(filter).some(Boolean);
  const [{ runs, next }, hosts, days] = await Promise.all([
    listRuns(ctx.db, filter),
    ctx.db.host.findMany({ select: { id: true, name: true }, orderBy: { id: "asc" } }),
    countRunsByDay(ctx.db),
  ]);

  return (
    <>
      <PageHeader
        title="Runs"
        lead={
          hasSessions && (
            <>
              Calls that hooks decided by themselves are under{" "}
              <TextLink href="/agents">Agents</TextLink>. A search here finds them too.
            </>
          )
        }
      />
      <div className="space-y-3">
        {(runs.length > 0 || isFiltered || hasSessions) && (
          <>
            <ActivityChart days={days} />
            <RunFilters key={String(isFiltered)} filter={filter} hosts={hosts} />
          </>
        )}
        {runs.length > 0 ? (
          <RunList runs={runs} />
        ) : (
          <EmptyCard icon={ListTree} title={isFiltered ? "No run matches" : "No runs yet"}>
            <TextLink href={isFiltered ? "/runs" : "/new"}>
              {isFiltered ? "Clear the filters" : "Start one on the practice host"}
            </TextLink>
          </EmptyCard>
        )}
        {next && <ButtonLink href={{ query: { ...filter, before: next } }}>Older runs</ButtonLink>}
      </div>
    </>
  );
}
