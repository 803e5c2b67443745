import type { ReactNode } from "react";
import {
  Badge,
  CardList,
  Command,
  Disclosure,
  Revealed,
  TextBlock,
  TextLink,
} from "@/components/ui";
import { formatUtc, plural } from "@/lib/base";
import type { SessionCall } from "@/lib/insight/views";
import { foldReads } from "@/lib/operations/runs";
import { FATE_LOOKS, lookOfResult } from "./looks";
import { Intent, UndoCopy } from "./said";

export function CallList({ calls }: { calls: SessionCall[] }): ReactNode {
  return (
    <CardList label="Calls" isOrdered>
      {foldReads(calls).map((group) => {
        const [{ runId, isQuietRead }] = group;
        const shown = group.map((call) => <Call key={call.runId} call={call} />);
        return (
          <li key={runId} id={`call-${runId}`} className={isQuietRead ? "px-3 py-1" : "p-3"}>
            {isQuietRead ? (
              <Disclosure label={describeReads(group)}>
                <div className="space-y-4">{shown}</div>
              </Disclosure>
            ) : (
              shown
            )}
          </li>
        );
      })}
    </CardList>
  );
}

function describeReads(reads: SessionCall[]): string {
  const failed = reads.filter(({ reported }) => reported?.failed).length;
  return `${plural(reads.length, "read")}${failed > 0 ? `, ${failed} failed` : ""}`;
}

function Call({ call }: { call: SessionCall }): ReactNode {
  const { runId, at, summary, command, intent, fate, outcome, reported, output } = call;
  const needsReason = ["glass", "refused", "rejected", "expired"].includes(fate);
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1.5">
        <Revealed
          as="h3"
          className="min-w-0 grow basis-64 font-medium wrap-anywhere"
          text={summary}
        />
        <div className="flex flex-wrap gap-1.5">
          <Badge {...FATE_LOOKS[fate]} />
          {reported && <Badge {...lookOfResult(reported)} />}
        </div>
      </div>
      <Command text={command} />
      {intent && <Intent text={intent} />}
      {needsReason && outcome && <Revealed as="p" className="wrap-anywhere" text={outcome} />}
      {output && (
        <div className="space-y-1">
          <p className="text-xs text-muted">Output</p>
          <TextBlock label={`Output of run ${runId}`} text={output} />
        </div>
      )}
      {reported?.copy && <UndoCopy copy={reported.copy} machine={call.machine} />}
      <p className="text-xs text-muted tabular-nums">
        <time dateTime={at.toISOString()}>{formatUtc(at)}</time> ·{" "}
        <TextLink href={`/runs/${runId}`}>Run {runId}</TextLink>
      </p>
    </div>
  );
}
