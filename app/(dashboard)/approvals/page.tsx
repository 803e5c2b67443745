import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { GrantList } from "@/components/approvals/grant-list";
import { Queue } from "@/components/approvals/queue";
import { RecentDecisions } from "@/components/approvals/recent-decisions";
import { Triage } from "@/components/approvals/triage";
import { PageHeader, Section } from "@/components/ui";
import { listGrants, listRecent, listWaiting } from "@/lib/insight/views";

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
      <Queue waiting={waiting} newestId={newestId} actor={actor} />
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
