import { ShieldCheck } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { Arrivals } from "@/components/approvals/arrivals";
import { GrantList } from "@/components/approvals/grant-list";
import { RecentDecisions } from "@/components/approvals/recent-decisions";
import { Triage } from "@/components/approvals/triage";
import { StepCard } from "@/components/runs/step-card";
import { EmptyCard, PageHeader, Section, TextLink } from "@/components/ui";
import { listGrants, listRecent, listWaiting, type StepInRun } from "@/lib/insight/views";

export const metadata: Metadata = { title: "Approvals" };

export default async function ApprovalsPage(): Promise<ReactNode> {
  const { ctx, actor, mayAct } = await requireCaller();
  const [waiting, recent, grants] = await Promise.all([
    listWaiting(ctx.db),
    listRecent(ctx.db),
    listGrants(ctx.db),
  ]);
  const newestId = Math.max(waiting.at(-1)?.step.approval?.id ?? 0, recent[0]?.id ?? 0);
  return (
    <>
      <PageHeader title="Approvals" actions={mayAct && <Triage />} />
      {waiting.length > 0 ? (
        <Section title={`${waiting.length} waiting, oldest first`}>
          {waiting.map(({ run, step }, place) => (
            // Keyed by the request, so that one asked anew loses the keyboard's cursor.
            <div
              key={step.approval?.id}
              data-request
              tabIndex={-1}
              className="scroll-mt-4 rounded-lg outline-offset-2 outline-accent focus-within:outline-2"
            >
              <StepCard
                place={place}
                run={run}
                step={step}
                actor={actor}
                context={<Origin run={run} />}
              />
            </div>
          ))}
          <Arrivals afterId={newestId} />
        </Section>
      ) : (
        <Arrivals afterId={newestId}>
          <EmptyCard icon={ShieldCheck} title="Nothing is waiting">
            A command that needs a person appears here at once. To see one,{" "}
            <TextLink href="/">start a run</TextLink>.
          </EmptyCard>
        </Arrivals>
      )}
      {grants.length > 0 && (
        <Section title="Grants" lead="Nobody is asked about a command that a grant covers.">
          <GrantList grants={grants} mayAct={mayAct} />
        </Section>
      )}
      {recent.length > 0 && (
        <Section title="Recent decisions">
          <RecentDecisions approvals={recent} />
        </Section>
      )}
    </>
  );
}

function Origin({ run }: Pick<StepInRun, "run">): ReactNode {
  return (
    <>
      <TextLink href={`/runs/${run.id}`}>Run {run.id}</TextLink> {describeOrigin(run)}
    </>
  );
}

function describeOrigin(run: StepInRun["run"]): string {
  const { kind, title, host, requester, hookCall, keyName, sentBy } = run;
  if (hookCall) return `from ${hookCall.client} on ${hookCall.machine}, sent by ${requester.name}`;
  if (kind === "task") return `on ${host.name}: ${requester.name} asked for “${title}”`;
  return `on ${host.name}, ${(keyName ?? sentBy) ? "sent" : "typed"} by ${requester.name}`;
}
