import { Download, FileClock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { ChangeFilters } from "@/components/changes/change-filters";
import { ChangeList } from "@/components/changes/change-list";
import {
  ButtonLink,
  buttonStyle,
  EmptyCard,
  PageHeader,
  PillLinks,
  TextLink,
} from "@/components/ui";
import { type ChangeFilter, changeFilter, listChanges, listPeriods } from "@/lib/insight/changes";

export const metadata: Metadata = { title: "Changes" };

type Props = { searchParams: Promise<unknown> };

export default async function ChangesPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx } = await requireCaller();
  const filter = changeFilter.parse(await searchParams);
  const { rows, next } = await listChanges(ctx.db, filter);
  const hosts = await ctx.db.host.findMany({
    select: { id: true, name: true },
    orderBy: { name: "asc" },
  });
  const queryWith = (changes: Partial<ChangeFilter> = {}): string => {
    const parts = Object.entries({ ...filter, before: undefined, ...changes });
    return `?${new URLSearchParams(parts.flatMap(([name, value]) => (value ? [[name, String(value)]] : [])).sort())}`;
  };
  const periods = [{ label: "All time", from: undefined, to: undefined }, ...listPeriods()].map(
    ({ label, ...days }) => ({ label, href: queryWith(days) }),
  );

  return (
    <>
      <PageHeader
        title="Changes"
        lead="Each command that changed something: who asked, who approved, why, and what came of it. Times are in UTC."
        actions={
          <a className={buttonStyle()} href={`/api/internal/changes${queryWith()}`} download>
            <Download />
            Export CSV
          </a>
        }
      />
      <div className="space-y-3">
        <PillLinks label="Period" tabs={periods} current={queryWith()} />
        <ChangeFilters key={queryWith()} filter={filter} hosts={hosts} />
        {rows.length > 0 ? (
          <ChangeList rows={rows} />
        ) : (
          <EmptyCard icon={FileClock} title="No change matches">
            <TextLink href="/changes?where=anywhere">
              Show all changes, on the practice host too
            </TextLink>
          </EmptyCard>
        )}
        <div className="flex gap-2">
          {filter.before && <ButtonLink href={queryWith()}>Newest changes</ButtonLink>}
          {next && <ButtonLink href={queryWith({ before: next })}>Older changes</ButtonLink>}
        </div>
      </div>
    </>
  );
}
