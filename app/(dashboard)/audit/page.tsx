import { Download, ScrollText } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { AuditFilters } from "@/components/audit/audit-filters";
import { AuditList } from "@/components/audit/audit-list";
import { ChainHead } from "@/components/audit/chain-head";
import { SettingsHeader } from "@/components/settings/settings-header";
import { ButtonLink, buttonStyle, EmptyCard, EmptyState, Section, TextLink } from "@/components/ui";
import { type AuditFilter, auditFilter, type AuditPage, listAudit } from "@/lib/team/audit";
import { hasRole } from "@/lib/team/auth";

export const metadata: Metadata = { title: "Audit log" };

type Props = { searchParams: Promise<unknown> };

export default async function AuditLogPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx, actor, isAdmin } = await requireCaller();
  const filter = auditFilter.parse(await searchParams);
  return (
    <>
      <SettingsHeader current="/audit" isAdmin={isAdmin} />
      {hasRole(actor, "auditor") ? (
        <AuditLog filter={filter} page={await listAudit(ctx, actor, filter)} />
      ) : (
        <EmptyState icon={ScrollText} title="Only an auditor or an admin can read the audit log">
          Each <TextLink href="/runs">run</TextLink> shows its own events to everyone.
        </EmptyState>
      )}
    </>
  );
}

function AuditLog({ filter, page }: { filter: AuditFilter; page: AuditPage }): ReactNode {
  const { rows, next, head, people } = page;
  const { before, ...chosen } = filter;
  const query = Object.fromEntries(Object.entries(chosen).filter(([, value]) => value));
  return (
    <Section
      title="Audit log"
      lead="Who did what, newest first. Times are in UTC."
      actions={
        <a className={buttonStyle()} href="/api/internal/audit" download>
          <Download />
          Export all
        </a>
      }
    >
      <ChainHead head={head} />
      <AuditFilters key={JSON.stringify(query)} filter={filter} people={people} />
      {rows.length > 0 ? (
        <AuditList rows={rows} />
      ) : (
        <EmptyCard icon={ScrollText} title="No event matches">
          <TextLink href="/audit">Clear the filters</TextLink>
        </EmptyCard>
      )}
      <div className="flex gap-2">
        {before && <ButtonLink href={{ pathname: "/audit", query }}>Newest events</ButtonLink>}
        {next && <ButtonLink href={{ query: { ...query, before: next } }}>Older events</ButtonLink>}
      </div>
    </Section>
  );
}
