import type { ReactNode } from "react";
import { cancelMeasurementAction, startMeasurementAction } from "@/app/actions/attention";
import { ActionButton, Card, Disclosure, RelativeTime, TextLink } from "@/components/ui";
import { formatDuration, formatNumber, plural } from "@/lib/base";
import { type MeasurementView, SAMPLES } from "@/lib/insight/attention";
import { formatDollars } from "@/lib/team/spend";
import { measurementHref } from "./links";

type Standing = Omit<MeasurementView, "design" | "result">;

const CAUSES = {
  person: undefined,
  monthly: "the monthly pass",
  rules_changed: "after a change of rules",
  model_changed: "after a change of model",
};

/** Where a measurement stands, what it was made with, and what can be done about it. */
export function MeasurementBar({ it, mayAct }: { it: Standing; mayAct: boolean }): ReactNode {
  const { id, status, calls, callsDone, others } = it;
  const stamp = [
    it.model,
    `window ${formatNumber(it.window)}`,
    plural(calls, "call"),
    it.kind !== "influence" && `rules version ${it.versionNumber}`,
    it.method === "sampling" &&
      `${SAMPLES} samples a question, as the server gives no log-probabilities`,
    (it.endedAt ?? it.createdAt).toISOString().slice(0, 10),
    CAUSES[it.cause],
  ];
  return (
    <Card role="group" aria-label="Measurement" className="space-y-2 p-4">
      <div className="flex flex-wrap items-center gap-3">
        <div className="min-w-0 grow basis-72 wrap-anywhere">
          <p role="status" className="font-medium">
            {describeStatus(it)}
          </p>
          <p className="text-muted">{stamp.filter(Boolean).join(" · ")}</p>
        </div>
        {mayAct && status !== "pending" && status !== "done" && (
          <ActionButton
            action={startMeasurementAction}
            values={{ id }}
            variant="primary"
            label={status === "estimated" ? "Start" : "Resume"}
          />
        )}
        {mayAct && (status === "pending" || status === "estimated") && (
          <ActionButton
            action={cancelMeasurementAction}
            values={{ id }}
            label={status === "pending" ? "Cancel" : "Discard"}
          />
        )}
      </div>
      {status === "pending" && (
        <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-line">
          <div className="h-full bg-accent" style={{ width: `${(100 * callsDone) / calls}%` }} />
        </div>
      )}
      {others.length > 1 && (
        <Disclosure label="Other measurements">
          <ul className="space-y-1">
            {others
              .filter((other) => other.id !== id)
              .map((other) => (
                <li key={other.id} className="wrap-anywhere">
                  <TextLink href={measurementHref({ ...it, id: other.id })}>{other.model}</TextLink>
                  , <RelativeTime at={other.createdAt} />
                </li>
              ))}
          </ul>
        </Disclosure>
      )}
    </Card>
  );
}

function describeStatus(it: Standing): string {
  const { calls, callsDone, estimateMs, estimatedCost } = it;
  const soFar = `${formatNumber(callsDone)} of ${plural(calls, "call")}`;
  const time = `about ${formatDuration(Math.max(1000, estimateMs))}`;
  switch (it.status) {
    case "estimated": {
      if (callsDone === calls) return "Every answer is cached, so this needs no call.";
      const cached = callsDone > 0 ? ` Another ${formatNumber(callsDone)} are cached.` : "";
      return `This takes ${plural(calls - callsDone, "call")}, ${time} and an estimated ${formatDollars(estimatedCost)}.${cached}`;
    }
    case "pending":
      if (it.isGivingWay) return `Paused for a live run, after ${soFar}.`;
      return it.leaseOwner ? `Measuring: ${soFar}, with ${time} to go.` : "Waiting for its turn.";
    case "cancelled":
      return `Cancelled after ${soFar}.`;
    case "failed":
      return `Failed after ${soFar}. ${it.problem}`;
    case "done":
      return it.problem ? `Outdated. ${it.problem}` : "Measured.";
  }
}
