import { CircleCheck, CircleHelp, CircleX, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type BadgeProps, CardList, Revealed, TextLink } from "@/components/ui";
import { formatList, formatUtc } from "@/lib/base";
import type { ChangeRow } from "@/lib/insight/changes";

const OUTCOMES: Record<ChangeRow["outcome"], BadgeProps> = {
  succeeded: { tone: "good", icon: CircleCheck, label: "Succeeded" },
  failed: { tone: "bad", icon: CircleX, label: "Failed" },
  running: { tone: "active", icon: LoaderCircle, label: "Running" },
  unknown: { tone: "caution", icon: CircleHelp, label: "Outcome unknown" },
};

export function ChangeList({ rows }: { rows: ChangeRow[] }): ReactNode {
  return (
    <CardList label="Changes">
      {rows.map((row) => (
        <li key={row.stepId} className="space-y-1.5 px-4 py-3 wrap-anywhere">
          <div className="flex items-start justify-between gap-3">
            <Revealed as="p" className="min-w-0 font-medium" text={row.effect} />
            <Badge {...OUTCOMES[row.outcome]} />
          </div>
          <Revealed
            as="p"
            className="line-clamp-3 font-mono text-[13px]/5 whitespace-pre-wrap"
            text={row.command}
          />
          <p className="text-xs text-muted tabular-nums">
            {formatUtc(row.at)} · {row.host} · {describeWhere(row)} ·{" "}
            <TextLink href={`/runs/${row.runId}`}>run {row.runId}</TextLink>
          </p>
          <dl className="grid gap-x-6 gap-y-1.5 pt-1 md:grid-cols-3">
            <Fact name="Asked by" lines={[row.askedBy, row.why]} />
            <Fact
              name="Approved by"
              lines={[formatList(row.approvedBy) || "Nobody", ...describeApproval(row)]}
            />
            <Fact name="Result" lines={[row.result.replaceAll("\n", " ") || "None yet"]} />
          </dl>
        </li>
      ))}
    </CardList>
  );
}

function Fact({ name, lines }: { name: string; lines: string[] }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-xs text-muted">{name}</dt>
      <dd className="whitespace-pre-line">
        <Revealed text={lines.filter(Boolean).join("\n")} />
      </dd>
    </div>
  );
}

function describeApproval({ clearedBy, comments }: ChangeRow): string[] {
  return clearedBy === "Approved" ? comments : [clearedBy, ...comments];
}

function describeWhere({ environments, isProduction }: ChangeRow): string {
  if (environments.length > 0) return environments.join(", ");
  return isProduction === null
    ? "in no known environment"
    : isProduction
      ? "production"
      : "not production";
}
