// How a run ended, from exit codes and measurements. The model's word has no part in it.
import { formatBytes, plural } from "@/lib/text/format";
import type { LoadedRun, LoadedStep } from "./load";
import type { Ending } from "./transitions";

type Facts = Pick<LoadedRun, "cancelAsked" | "steps">;

const REFUSALS: Partial<Record<LoadedStep["status"], string>> = {
  denied: "The guard denied a command.",
  rejected: "A command was rejected.",
  expired: "Nobody approved in time, which counts as a no.",
};

/** `aside` says why the run ends here, where that is not plain from its steps. */
export function describeEnding(run: Facts, aside?: string): Ending {
  const { status, lead } = judge(run);
  return { status, outcome: [lead, describeWork(run.steps), aside].filter(Boolean).join(" ") };
}

export function describeFailure(run: Facts, cause: string): Ending {
  return { status: "failed", outcome: `${cause} ${describeWork(run.steps)}` };
}

/** After these, nothing more is planned: a person should look first. */
export function haltsRun(step: LoadedStep): boolean {
  if (step.status === "expired") return true;
  return step.result !== null && (step.result.ending !== "exited" || brokeRule(step));
}

function judge({ cancelAsked, steps }: Facts): { status: Ending["status"]; lead?: string } {
  if (steps.some(brokeRule)) return { status: "failed", lead: "A rule no longer holds." };
  if (cancelAsked) return { status: "cancelled" };

  // A look that follows a failed or refused change does not make up for it.
  const decisive = steps.findLast((step) => !step.readOnly || haltsRun(step)) ?? steps.at(-1);
  if (!decisive) return { status: "stopped" };
  if (decisive.status === "succeeded") return { status: "finished" };
  if (decisive.status === "failed") return { status: "failed", lead: explainFailure(decisive) };
  return { status: "stopped", lead: REFUSALS[decisive.status] };
}

function explainFailure({ result }: LoadedStep): string | undefined {
  if (!result) return undefined;
  if (result.ending === "timed_out") return "A command was ended at the time limit.";
  if (result.ending === "not_started") return "A command could not be started.";
  return `A command failed with exit code ${result.exitCode}.`;
}

function describeWork(steps: LoadedStep[]): string {
  const results = steps.flatMap(({ result }) =>
    result && result.ending !== "not_started" ? [result] : [],
  );
  const settled = steps.find((step) => !step.result && /succeeded|failed/.test(step.status));
  const sentences = settled ? [`A lost command was settled by hand as ${settled.status}.`] : [];
  if (results.length === 0) return sentences[0] ?? "No command ran.";

  const ran = `Ran ${plural(results.length, "command")}`;
  const audits = results.flatMap(({ audit }) => (audit ? [audit] : []));
  const files = results.reduce((sum, { removed }) => sum + removed.files, 0);
  const bytes = results.reduce((sum, { removed }) => sum + removed.bytes, 0);
  if (audits.length === 0) sentences.push(`${ran} that only read.`);
  else if (files === 0) sentences.push(`${ran}.`);
  else sentences.push(`${ran} and removed ${plural(files, "file")}, ${formatBytes(bytes)}.`);

  if (audits.some(({ complete }) => !complete)) {
    sentences.push("Not every rule could be checked afterwards.");
  } else if (audits.length > 0 && !steps.some(brokeRule)) {
    sentences.push("Every enforced rule still holds.");
  }
  return sentences.join(" ");
}

function brokeRule({ result }: LoadedStep): boolean {
  return (result?.audit?.breaches.length ?? 0) > 0;
}
