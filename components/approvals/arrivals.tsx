"use client";

import { type ReactNode, use } from "react";
import { RiskBadge } from "@/components/runs/assessment";
import { ArrivalsContext } from "@/components/shell/live";
import { Card, Command, Revealed, TextLink } from "@/components/ui";

type ArrivalsProps = { afterId: number; children?: ReactNode };

/** Requests that are newer than the page, until it has their whole cards. With none, `children`. */
export function Arrivals({ afterId, children }: ArrivalsProps): ReactNode {
  const arrivals = use(ArrivalsContext).filter(({ id }) => id > afterId);
  if (arrivals.length === 0) return children;
  return arrivals.map(({ id, runId, host, summary, command, risk }) => (
    <Card key={id} aria-busy className="space-y-3 border-caution/50 p-4">
      <div className="flex items-start justify-between gap-3">
        <div className="min-w-0">
          <Revealed as="p" className="text-base font-semibold wrap-anywhere" text={summary} />
          <p className="mt-0.5 text-muted">
            <TextLink href={`/runs/${runId}`}>Run {runId}</TextLink> on {host}
          </p>
        </div>
        {risk > 0 && <RiskBadge risk={risk} />}
      </div>
      <Command text={command} />
      <p className="text-muted">Loading the details…</p>
    </Card>
  ));
}
