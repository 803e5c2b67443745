import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Card, Disclosure, RelativeTime, Revealed, TextBlock } from "@/components/ui";
import { asPercent, type FindingArtifact } from "@/lib/agents/analyst";
import type { AnalysisView } from "@/lib/operations/incidents";

const ENDINGS = { refused: "was refused", timed_out: "ran out of time", failed: "failed" };

export function Finding({ analysis }: { analysis: AnalysisView }): ReactNode {
  const { id, task, result, model, thinking, endedAt } = analysis;
  const anchorOf = (evidenceId: string): string => `finding-${id}-${evidenceId}`;
  return (
    <Card id={`finding-${id}`} role="article" aria-label={`Finding ${id}`} className="divide-y">
      <div className="space-y-3 p-4 wrap-anywhere">
        {!result && (
          <p className="flex items-center gap-2 text-muted">
            <LoaderCircle className="motion-safe:animate-spin" /> Waiting for the analyst.
          </p>
        )}
        {result?.artifact && <Claims artifact={result.artifact} anchorOf={anchorOf} />}
        {result && result.status !== "completed" && (
          <p>
            <b className="font-medium text-bad">The analysis {ENDINGS[result.status]}.</b>{" "}
            {result.error}
          </p>
        )}
        {model && endedAt && (
          <p className="text-xs text-muted">
            {model}, <RelativeTime at={endedAt} />.{" "}
            {result?.artifact &&
              "Belay checked that the cited evidence exists, not that it agrees."}
          </p>
        )}
        {thinking && (
          <Disclosure label="Its thinking, which the planner never sees">
            <TextBlock label="Thinking" text={thinking} />
          </Disclosure>
        )}
      </div>
      {task && (
        <ul aria-label="Evidence" className="py-2">
          {task.evidence.map(({ evidence_id, title, text }) => (
            <li
              key={evidence_id}
              id={anchorOf(evidence_id)}
              className="grid scroll-mt-4 grid-cols-[2rem_minmax(0,1fr)] px-4 py-1.5 text-xs/5 target:bg-accent-tint"
            >
              <span className="font-mono text-muted">{evidence_id}</span>
              <div className="wrap-anywhere">
                <p className="font-medium">{title}</p>
                <p className="whitespace-pre-line text-muted">{text}</p>
              </div>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}

interface ClaimsProps {
  artifact: FindingArtifact;
  anchorOf(evidenceId: string): string;
}

function Claims({ artifact: { claims, limitations }, anchorOf }: ClaimsProps): ReactNode {
  return (
    <>
      <ul aria-label="Claims" className="space-y-2">
        {claims.map(({ statement, evidence_ids, confidence }) => (
          <li key={statement}>
            <Revealed as="p" className="font-medium" text={statement} />
            <p className="flex flex-wrap gap-x-3 text-muted tabular-nums">
              <span>The model is {asPercent(confidence)} sure</span>
              {evidence_ids.map((evidenceId) => (
                <a key={evidenceId} className="link" href={`#${anchorOf(evidenceId)}`}>
                  Evidence {evidenceId}
                </a>
              ))}
            </p>
          </li>
        ))}
      </ul>
      {limitations.length > 0 && (
        <ul aria-label="Limitations" className="text-muted">
          {limitations.map((limitation) => (
            <li key={limitation}>
              <span className="text-caution">Limitation:</span> {limitation}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
