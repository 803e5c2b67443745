import { Siren } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { IncidentList } from "@/components/incidents/incident-list";
import { OpenDialog } from "@/components/incidents/open-dialog";
import { buttonStyle, EmptyCard, Link, PageHeader, PillLinks, TextLink } from "@/components/ui";
import { incidentFilter, listIncidents } from "@/lib/operations/incidents";
import { listHostNames } from "@/lib/platform/db";

export const metadata: Metadata = { title: "Incidents" };

const TABS = [
  { href: "/incidents", label: "All" },
  { href: "/incidents?status=open", label: "Open" },
  { href: "/incidents?status=resolved", label: "Resolved" },
];

type Props = { searchParams: Promise<unknown> };

export default async function IncidentsPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx, mayAct } = await requireCaller();
  const filter = incidentFilter.safeParse(await searchParams).data ?? incidentFilter.parse({});
  const { status } = filter;
  const { incidents, next } = await listIncidents(ctx.db, filter);
  const opening = mayAct && <OpenDialog hosts={await listHostNames(ctx.db)} />;
  return (
    <>
      <PageHeader title="Incidents" actions={opening} />
      <div className="space-y-3">
        <PillLinks
          label="Status"
          tabs={TABS}
          current={status ? `/incidents?status=${status}` : "/incidents"}
        />
        {incidents.length > 0 ? (
          <IncidentList incidents={incidents} />
        ) : (
          <EmptyCard icon={Siren} title={`No ${status ?? ""} incidents`}>
            One opens from an alert, by hand, or when a command goes wrong.{" "}
            <TextLink href="/settings/alerts">Connect Alertmanager</TextLink>.
          </EmptyCard>
        )}
        {next && (
          <Link
            className={buttonStyle()}
            href={{ query: { ...(status && { status }), cursor: next } }}
          >
            Older incidents
          </Link>
        )}
      </div>
    </>
  );
}
