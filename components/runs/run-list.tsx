import clsx from "clsx";
import type { ReactNode } from "react";
import { Badge, CardList, Link, RelativeTime, Revealed } from "@/components/ui";
import type { ListedRun } from "@/lib/operations/runs";
import { lookOfRun } from "./looks";

export function RunList({ runs }: { runs: ListedRun[] }): ReactNode {
  return (
    <CardList label="Runs">
      {runs.map((run) => (
        <li key={run.id}>
          <Link
            href={`/runs/${run.id}`}
            className="grid grid-cols-[auto_minmax(0,1fr)] items-start gap-x-3 gap-y-1.5 px-3 py-2.5 hover:bg-sunken/60 lg:grid-cols-[8.5rem_minmax(0,1fr)_14rem]"
          >
            <Badge {...lookOfRun(run.status, run.wasWaived)} />
            <div className="min-w-0 max-lg:order-last max-lg:col-span-2">
              <p
                className={clsx(
                  "truncate",
                  run.kind !== "task" ? "font-mono text-[13px]/5" : "font-medium",
                )}
              >
                <Revealed text={run.title} />
              </p>
              {run.outcome && <p className="truncate text-xs/5 text-muted">{run.outcome}</p>}
            </div>
            <div className="text-right text-xs/5 text-muted tabular-nums">
              <p className="truncate">
                #{run.id} · {run.hookCall?.machine ?? run.host.name} ·{" "}
                <RelativeTime at={run.createdAt} />
              </p>
              <p className="truncate max-lg:hidden">{run.requester.name}</p>
            </div>
          </Link>
        </li>
      ))}
    </CardList>
  );
}
