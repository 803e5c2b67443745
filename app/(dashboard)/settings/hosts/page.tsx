import { Server } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { HostFilters, HostList } from "@/components/hosts/host-list";
import { SettingsHeader } from "@/components/settings/settings-header";
import { ButtonLink, EmptyCard, Section, TextLink } from "@/components/ui";
import { plural } from "@/lib/base";
import { hostFilter, viewHosts } from "@/lib/insight/views";

export const metadata: Metadata = { title: "Hosts" };

type Props = { searchParams: Promise<unknown> };

export default async function HostsPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx, isAdmin } = await requireCaller();
  const filter = hostFilter.parse(await searchParams);
  const { rows, found, pages } = await viewHosts(ctx, filter);
  const page = Math.min(filter.page, pages);
  const adding = (
    <div className="flex gap-2">
      <ButtonLink href="/settings/hosts/import">Import</ButtonLink>
      <ButtonLink href="/settings/hosts/new">Add a host</ButtonLink>
    </div>
  );
  return (
    <>
      <SettingsHeader current="/settings/hosts" isAdmin={isAdmin} />
      <Section title={plural(found, "host")} actions={isAdmin && adding}>
        <HostFilters key={`${filter.q} ${filter.show}`} filter={filter} />
        {rows.length > 0 ? (
          <HostList rows={rows} />
        ) : (
          <EmptyCard icon={Server} title="No host matches">
            <TextLink href="/settings/hosts">Clear the filters</TextLink>
          </EmptyCard>
        )}
        <div className="flex gap-2">
          {page > 1 && (
            <ButtonLink href={{ query: { ...filter, page: page - 1 } }}>Previous hosts</ButtonLink>
          )}
          {page < pages && (
            <ButtonLink href={{ query: { ...filter, page: page + 1 } }}>More hosts</ButtonLink>
          )}
        </div>
      </Section>
    </>
  );
}
