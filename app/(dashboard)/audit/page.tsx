import { Download, ScrollText } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { AuditFilters } from "@/components/audit/audit-filters";
import { AuditList } from "@/components/audit/audit-list";
import { ChainHead } from "@/components/audit/chain-head";
import { SettingsHeader } from "@/components/settings/settings-header";
import { buttonStyle, Card, EmptyState, Link, Section } from "@/components/ui";
import { type AuditFilter, auditFilter, type AuditPage, listAudit } from "@/lib/team/audit";
import { hasRole } from "@/lib/team/auth";

export const metadata: Metadata = { title: "Audit log" };

type Props = { searchParams: Promise<unknown> };

export default async function AuditLogPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx, actor } = await requireCaller();
  const isAdmin = hasRole(actor, "admin");
  const filter = auditFilter.parse(await searchParams);
  return (
    <>
      <SettingsHeader current="/audit" isAdmin={isAdmin} />
      {isAdmin ? (
        <AuditLog filter={filter} page={await listAudit(ctx, actor, filter)} />
      ) : (
        <EmptyState icon={ScrollText} title="Only an admin can read the audit log">
          Each{" "}
          <Link className="link" href="/runs">
            run
          </Link>{" "}
          shows its own events to everyone.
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
        <Card>
          <EmptyState icon={ScrollText} title="No event matches">
            <Link className="link" href="/audit">
              Clear the filters
            </Link>
          </EmptyState>
        </Card>
      )}
      <div className="flex gap-2">
        {before && (
          <Link className={buttonStyle()} href={{ pathname: "/audit", query }}>
            Newest events
          </Link>
        )}
        {next && (
          <Link className={buttonStyle()} href={{ query: { ...query, before: next } }}>
            Older events
          </Link>
        )}
      </div>
    </Section>
  );
}
