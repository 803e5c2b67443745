import type { ReactNode } from "react";
import { CardList, Figures, Link, RelativeTime, Revealed, Section } from "@/components/ui";
import { formatNumber, groupBy, plural } from "@/lib/base";
import type { Fragment, LoggedRun, TruncationLog } from "@/lib/insight/attention";
import { TruncationTrend } from "./truncation-trend";

const WHY: Record<Fragment["why"], string> = {
  cut: "Did not fit",
  refused: "Nothing was sent, as these did not fit",
  not_relevant: "Not chosen",
  risk: "Condensed",
  muted: "Example muted",
};

export function TruncationLogView({ log }: { log: TruncationLog }): ReactNode {
  const affected = log.runs.filter(({ fragments }) => fragments.length > 0);
  return (
    <>
      <Section
        title={`${affected.length} of ${plural(log.runs.length, "task")} went without something`}
        lead="By day, with those tasks in amber."
      >
        <TruncationTrend days={log.byDay} />
      </Section>
      {affected.length > 0 && (
        <>
          <div className="grid gap-x-4 gap-y-6 lg:grid-cols-2">
            <Section title="By rule">
              <Figures
                label="By rule"
                headings={["Section", "Tasks"]}
                rows={log.byRule.map(({ name, affected: count }) => [name, formatNumber(count)])}
              />
            </Section>
            <Section title="By model">
              <Figures
                label="By model"
                headings={["Model", "Tasks"]}
                rows={log.byModel.map((it) => [it.name, `${it.affected} of ${it.runs}`])}
              />
            </Section>
          </div>
          <Section title="By run">
            <CardList label="By run">
              {affected.map((run) => (
                <RunEntry key={run.id} {...run} />
              ))}
            </CardList>
          </Section>
        </>
      )}
    </>
  );
}

function RunEntry({ id, title, model, createdAt, fragments }: LoggedRun): ReactNode {
  return (
    <li className="px-3 py-2 wrap-anywhere">
      <Link className="link line-clamp-2 w-fit" href={`/runs/${id}`}>
        <Revealed text={title} />
      </Link>
      <p className="text-xs/5 text-muted">
        #{id} · {model} · <RelativeTime at={createdAt} />
      </p>
      {[...groupBy(fragments, ({ why }) => WHY[why])].map(([why, some]) => (
        <p key={why}>
          <b className="font-medium">{why}:</b>{" "}
          {some.map((it) => (it.isWhole ? it.title : `part of ${it.title}`)).join("; ")}
        </p>
      ))}
    </li>
  );
}
