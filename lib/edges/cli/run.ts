import type { RunShape } from "@/lib/edges/api";
import { findServer, Remote } from "./remote";
import { describeCheck, show } from "./terminal";

interface RunOptions {
  host: string;
  command?: boolean;
  server?: string;
}

const NOT_FINISHED = 1;
const INTERRUPTED = 130;

/** `belay run`. Returns the exit code. */
export async function run(text: string, options: RunOptions): Promise<number> {
  const remote = new Remote(findServer(options.server));
  const asked = { host: options.host, [options.command ? "command" : "task"]: text };
  const first = await remote.post<RunShape>("/runs", asked);
  const ids = [first.id, ...first.otherRunIds];

  process.once("SIGINT", () => {
    console.error("Cancelling. Press Ctrl-C again to leave the run as it is.");
    // One that has already ended refuses, which is as good.
    void Promise.allSettled(ids.map((id) => remote.post(`/runs/${id}/cancel`)));
    process.once("SIGINT", () => process.exit(INTERRUPTED));
  });

  let exitCode = 0;
  for (const id of ids) {
    const { status } = await remote.follow(id, createFollower());
    if (status !== "finished") exitCode = NOT_FINISHED;
  }
  return exitCode;
}

/** Prints what is new in each reading, and says whether it is the last. */
function createFollower(): (run: RunShape) => boolean {
  const said = new Set<string>();
  function once(what: string, text: string, indent?: string): void {
    if (!said.has(what)) show(text, indent);
    said.add(what);
  }

  return ({ id, title, host, url, status, outcome, endedAt, steps }) => {
    once("start", `Run ${id} on ${host}: ${title}\n${url}`);
    for (const [index, step] of steps.entries()) {
      once(`${index} command`, `\n$ ${step.command}`);
      if (step.check) once(`${index} ${step.check.verdict}`, describeCheck(step.check), "  ");
      if (step.status === "awaiting")
        once(`approval ${step.approvalId}`, `Waiting for approval ${step.approvalId}.`, "  ");
      if (step.status === "rejected") once(`${index} rejected`, `Rejected: ${step.note}`, "  ");
      if (step.status === "expired") once(`${index} expired`, "Nobody approved it in time.", "  ");
      if (step.output && step.status !== "running") once(`${index} output`, step.output);
      if (step.exitCode) once(`${index} exit`, `Exit code ${step.exitCode}.`, "  ");
    }
    if (status === "held") once("held", "On hold. Open the run's page to see why.", "  ");
    // Only a person can settle an unknown outcome, and that may take days.
    const isOver = endedAt !== null || status === "unknown";
    if (isOver) show(`\n${status}: ${outcome ?? "See its page."}`);
    return isOver;
  };
}
