// Words a run's outcome from exit codes and measurements, never from the model's report.
import { formatBytes, plural } from "@/lib/base";
import type { Aftercheck } from "@/lib/engine/guard";
import { nameOf } from "@/lib/engine/shell";
import type { LoadedRun, LoadedStep } from "./load";
import type { Ending } from "./transitions";

const BREACH = "A rule no longer holds.";
const SURVIVED = "Belay could not end a command, and it may still be running on the host.";

type Facts = Pick<LoadedRun, "cancelAsked" | "steps" | "waiver">;

/** `cutShort` says why Belay ended the run before the planner did. */
export function describeEnding(run: Facts, cutShort?: string): Ending {
  // Steps that were withdrawn before they ran do not count.
  const steps = run.steps.filter(({ status, result }) => status !== "cancelled" || result);
  const { status, lead } = judge({ ...run, steps });
  const changedNothing = steps.every(({ readOnly }) => readOnly);
  return {
    status: status === "finished" && cutShort && changedNothing ? "stopped" : status,
    outcome: [lead, describeWork(run), cutShort].filter(Boolean).join(" "),
  };
}

export function describeFailure(run: Facts, cause: string): Ending {
  return { status: "failed", outcome: `${cause} ${describeWork(run)}` };
}

/** Whether the run must end after this step: it expired, did not exit normally or broke a rule. */
export function haltsRun(step: LoadedStep): boolean {
  if (step.status === "expired") return true;
  if (step.result === null) return false;
  return step.result.ending !== "exited" || survived(step) || brokeRule(step);
}

function judge({ cancelAsked, steps }: Facts): { status: Ending["status"]; lead?: string } {
  if (steps.some(brokeRule)) return { status: "failed", lead: BREACH };
  if (steps.some(survived)) return { status: cancelAsked ? "cancelled" : "failed", lead: SURVIVED };
  if (cancelAsked) return { status: "cancelled" };

  // A failed change decides the outcome. Otherwise the last change does, even if reads follow it.
  const decisive =
    steps.findLast((step) => step.status === "failed" && !step.readOnly) ??
    steps.findLast((step) => !step.readOnly || haltsRun(step)) ??
    steps.at(-1);
  if (!decisive) return { status: "stopped" };
  const since = steps.slice(steps.indexOf(decisive));
  if (since.some(({ agenda, status }) => agenda?.isCheck && status === "failed"))
    return { status: "failed", lead: "A check of the plan failed." };
  if (decisive.status === "succeeded") return { status: "finished" };
  if (decisive.status === "failed") return { status: "failed", lead: explainFailure(decisive) };
  return { status: "stopped", lead: explainRefusal(decisive) };
}

function explainRefusal({ status, approval }: LoadedStep): string | undefined {
  if (status === "denied") return "The guard denied a command.";
  if (status === "rejected") return "A command was rejected.";
  if (status !== "expired") return undefined;
  if (approval?.decidedAt)
    return "An approved command could not start before its approval expired.";
  return approval?.votes.length
    ? "Too few people approved in time, which counts as a no."
    : "Nobody approved in time, which counts as a no.";
}

function explainFailure({ result }: LoadedStep): string | undefined {
  if (!result) return undefined;
  if (result.ending === "timed_out") return "A command was ended at the time limit.";
  if (result.ending === "not_started") return "A command could not be started.";
  return `A command failed with exit code ${result.exitCode}.`;
}

function describeWork({ steps, waiver }: Facts): string {
  const results = steps.flatMap(({ result }) =>
    result && result.ending !== "not_started" ? [result] : [],
  );
  const settled = steps.find((step) => !step.result && /succeeded|failed/.test(step.status));
  const lost = settled && `A lost command was settled by hand as ${settled.status}, unmeasured.`;
  if (results.length === 0) return lost ?? "No command ran.";

  const afterchecks = results.flatMap(({ audit }) => (audit ? [audit] : []));
  const files = results.reduce((sum, { removed }) => sum + removed.files, 0);
  const bytes = results.reduce((sum, { removed }) => sum + removed.bytes, 0);
  const refused = steps.filter(({ status }) => status === "denied" || status === "rejected");
  const checked = describeAfterchecks(afterchecks);
  const work =
    (afterchecks.length === 0 && " that only read") ||
    (files > 0 && ` and removed ${plural(files, "file")}, ${formatBytes(bytes)}`);
  return [
    `Ran ${plural(results.length, "command")}${work || ""}.`,
    refused.length > 0 && `${plural(refused.length, "other was", "others were")} refused.`,
    waiver &&
      `Line ${waiver.line} of ${waiver.file ? nameOf(waiver.file) : "the rules"} was waived.`,
    lost ?? (checked && (waiver ? `Apart from that: ${checked}` : checked)),
  ]
    .filter(Boolean)
    .join(" ");
}

/** Sums up the checks of files after commands. Undefined if no rule named a file to check. */
export function describeAfterchecks(afterchecks: Aftercheck[]): string | undefined {
  if (afterchecks.some(({ breaches }) => breaches.length > 0))
    return "Files that must stay were lost.";
  if (afterchecks.some(({ changed }) => changed.length > 0))
    return "Protected files changed meanwhile.";
  if (afterchecks.some(({ complete }) => !complete))
    return "Not every rule could be checked afterwards.";
  return afterchecks.some(({ measured }) => measured > 0)
    ? "No file that must stay was lost."
    : undefined;
}

function brokeRule({ result }: LoadedStep): boolean {
  return (result?.audit?.breaches.length ?? 0) > 0;
}

function survived({ result }: LoadedStep): boolean {
  return result?.survived === true;
}
