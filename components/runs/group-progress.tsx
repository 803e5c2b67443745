import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Card, Link, Section } from "@/components/ui";
import type { Member } from "@/lib/operations/runs";
import { RUN_LOOKS } from "./looks";

const QUEUED = { icon: Hourglass, label: "Waits its turn" };

export function GroupProgress({ group, runId }: { group: Member[]; runId: number }): ReactNode {
  const currentBatch = group.find(({ endedAt }) => !endedAt)?.batch ?? 0;
  const finished = group.filter(({ status }) => status === "finished").length;
  return (
    <Section
      title={`The group: ${finished} of ${group.length} finished`}
      lead="One host goes first, and the rest in batches. After a failure, no other begins."
    >
      <Card>
        <ul aria-label="The group" className="max-h-64 divide-y overflow-y-auto">
          {group.map(({ id, host, status, batch, endedAt }) => (
            <li key={id}>
              <Link
                href={`/runs/${id}`}
                aria-current={id === runId && "page"}
                className="flex items-center gap-3 px-3 py-2 hover:bg-sunken/60 aria-[current=page]:font-semibold"
              >
                <span className="grow truncate">{host.name}</span>
                <span className="shrink-0 text-xs text-muted">
                  {batch ? `Batch ${batch}` : "First"}
                </span>
                <Badge
                  {...(!endedAt && (batch ?? 0) > currentBatch ? QUEUED : RUN_LOOKS[status])}
                />
              </Link>
            </li>
          ))}
        </ul>
      </Card>
    </Section>
  );
}
