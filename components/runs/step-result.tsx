import type { ReactNode } from "react";
import { Notice } from "@/components/ui";
import { formatBytes, formatNumber, plural } from "@/lib/base";
import { describeAfterchecks } from "@/lib/operations/runs";
import type { StepResult } from "@/lib/platform/db";
import type { FenceNote } from "@/lib/policy/assessment";
import { Reasons } from "./assessment";

const ENDINGS = {
  timed_out: "Ended at the time limit",
  cancelled: "Ended by a person",
  not_started: "Never started",
};

interface MeasurementsProps {
  result: StepResult;
  fence: FenceNote | undefined;
  hostId: number;
  /** A waived statement is not measured. */
  hasWaiver: boolean;
}

export function Measurements({ result, fence, hostId, hasWaiver }: MeasurementsProps): ReactNode {
  const { ending, exitCode, removed, audit, omittedBytes, freeBytesBefore, freeBytesAfter } =
    result;
  const { survived } = result;
  const { breaches = [], changed = [] } = audit ?? {};
  const figures = {
    "Exit code": ending === "exited" ? String(exitCode) : survived ? "None" : ENDINGS[ending],
    Removed: removed.files > 0 && `${plural(removed.files, "file")}, ${formatBytes(removed.bytes)}`,
    "Free before": audit && formatFree(freeBytesBefore),
    "Free after": audit && formatFree(freeBytesAfter),
    [hasWaiver ? "Other rules afterwards" : "Rules afterwards"]:
      audit && describeAfterchecks([audit]),
    "How it ran": describeManner(result, fence),
    "Output left out": omittedBytes > 0 && formatBytes(omittedBytes),
  };
  return (
    <>
      <dl className="flex flex-wrap gap-x-8 gap-y-2 tabular-nums">
        {Object.entries(figures).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt className="text-xs text-muted">{name}</dt>
                <dd className="font-medium">{value}</dd>
              </div>
            ),
        )}
      </dl>
      {breaches.length > 0 && (
        <Notice tone="bad" title="A rule no longer holds after this command">
          <ul className="space-y-1">
            <Reasons reasons={breaches} hostId={hostId} />
          </ul>
        </Notice>
      )}
      {changed.length > 0 && (
        <Notice
          tone="caution"
          title="Protected files changed, by this command or by their own service"
        >
          <ul className="space-y-1">
            <Reasons reasons={changed} hostId={hostId} />
          </ul>
        </Notice>
      )}
      {survived && (
        <Notice tone="bad" title="Belay could not end this command, and it may still be running">
          A process that runs as another user, such as under sudo, has to be ended on the host. What
          it does from here on is not measured.
        </Notice>
      )}
      {result.leftoversEnded && (
        <Notice tone="caution" title="It left processes in the background, and Belay ended them">
          Start a program that must keep running through a service manager.
        </Notice>
      )}
    </>
  );
}

function describeManner(result: StepResult, fence: FenceNote | undefined): string | undefined {
  if (result.fromRehearsal) return "Made from its rehearsal";
  if (result.confined) return "Fenced";
  // One that was to be fenced, and was not, was cancelled before it started.
  return result.ending === "not_started" || fence?.isOn ? undefined : "Unfenced";
}

/** In megabytes whatever the disk's size, so that a small gain still shows. */
function formatFree(bytes: number | null): string {
  return bytes === null ? "Not measured" : `${formatNumber(Math.round(bytes / 1e6))} MB`;
}
