import { Scissors } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AttentionHeader } from "@/components/attention/attention-header";
import { PAGES } from "@/components/attention/links";
import { TruncationLogView } from "@/components/attention/truncation-log";
import { ButtonLink, EmptyCard, PillLinks, TextLink } from "@/components/ui";
import { RUNS_A_PAGE, viewTruncationLog } from "@/lib/insight/attention";
import { readChoice, type RulesPageProps } from "../../rules/choice";

export const metadata: Metadata = { title: "Truncation log" };

const LAST_PAGE = 100_000;

export default async function TruncationPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, host, hosts, show, page: asked = 1 } = await readChoice(props);
  const [page, withChosen] = [Math.min(Math.max(asked, 1), LAST_PAGE), show === "all"];
  const log = await viewTruncationLog(ctx.db, host.id, { page, withChosen });
  const hrefOf = (all: boolean, number = 1): string =>
    `${PAGES.truncation}?host=${host.id}&show=${all ? "all" : "cut"}&page=${number}`;
  const tabs = [
    { href: hrefOf(false), label: "Did not fit" },
    { href: hrefOf(true), label: "Also left out by choice" },
  ];

  return (
    <>
      <AttentionHeader page={PAGES.truncation} host={host} hosts={hosts} />
      <PillLinks label="Fragments" tabs={tabs} current={hrefOf(withChosen)} />
      {log.runs.length > 0 ? (
        <TruncationLogView log={log} />
      ) : (
        <EmptyCard icon={Scissors} title="No task has been planned here">
          <TextLink href="/new">Start one</TextLink>, and anything left out of its prompt shows
          here.
        </EmptyCard>
      )}
      {(page > 1 || log.hasOlder) && (
        <div className="flex gap-2">
          {page > 1 && (
            <ButtonLink href={hrefOf(withChosen, page - 1)}>Newer {RUNS_A_PAGE} tasks</ButtonLink>
          )}
          {log.hasOlder && (
            <ButtonLink href={hrefOf(withChosen, page + 1)}>Older {RUNS_A_PAGE} tasks</ButtonLink>
          )}
        </div>
      )}
    </>
  );
}
