import { stat } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { BelayError, messageOf, systemCode } from "@/lib/errors";
import { maskCommand, maskText } from "@/lib/secrets/mask";
import { formatBytes } from "@/lib/text/format";
import { confinement } from "./confine";
import { commandEnvironment } from "./environment";
import { OutputCapture } from "./output";
import { BASH, type ProcessGroup, startGroup, waitAtMost } from "./process-group";
import type { Execution, ExecutionRequest } from "./types";

/** Linux allows one argument 128 KiB. */
const MAX_COMMAND_BYTES = 128_000;
const REPORT_INTERVAL_MS = 250;
/** How long output may still arrive after the command exits, before stragglers are ended. */
const LINGER_MS = 250;
/** A longer delay makes Node's timers fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

type Outcome = Pick<Execution, "ending" | "exitCode">;

/** Runs a command once, and ends whatever it leaves in its process group. Never rejects. */
export async function execute(request: ExecutionRequest): Promise<Execution> {
  const { host, command } = request;
  let capture: OutputCapture;
  let fence: string[] | null;
  let group: ProcessGroup;
  try {
    await checkRunnable(request);
    capture = new OutputCapture(maskCommand(command).secrets);
    fence = host.kind === "practice" ? await confinement(host.cwd, request.dataDir) : null;
    if (request.signal.aborted) return withoutRunning("cancelled", "");
    group = await startGroup(
      [...(fence ?? []), ...BASH, "--", command],
      { cwd: host.cwd, env: commandEnvironment(host) },
      (chunk) => capture.write(chunk),
    );
  } catch (error) {
    return withoutRunning("not_started", maskText(causeOf(error)));
  }

  const reporting = reportOutput(capture, request);
  const outcome = await outcomeOf(group, request);
  const isCutShort = outcome.ending !== "exited";
  const hasLeftovers = !isCutShort && (await outlivesCommand(group));
  await group.end();
  // KILL does not reach a process that sudo started.
  const survived = (isCutShort || hasLeftovers) && (await outlivesCommand(group));
  clearInterval(reporting);
  return {
    ...outcome,
    ...capture.end(),
    confined: fence !== null,
    leftoversEnded: hasLeftovers && !survived,
    ...(survived && { survived }),
  };
}

/** Gives the group a moment to finish, and says whether it did not. */
async function outlivesCommand(group: ProcessGroup): Promise<boolean> {
  const lingered = delay(LINGER_MS);
  await waitAtMost(LINGER_MS, group.drained);
  if (!(await group.isBusy())) return false;
  await lingered;
  return group.isBusy();
}

async function checkRunnable({ command, host }: ExecutionRequest): Promise<void> {
  if (command.includes("\0")) {
    throw new BelayError("invalid", "The command holds a NUL character. Remove it and try again.");
  }
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    const limit = formatBytes(MAX_COMMAND_BYTES);
    throw new BelayError("invalid", `The command is longer than ${limit}. Put it in a script.`);
  }
  const folder = await stat(host.cwd).catch(() => null);
  if (!folder?.isDirectory()) {
    const remedy =
      host.kind === "practice" ? "Reset the practice host." : "Check the host's folder.";
    throw new BelayError(
      "unavailable",
      `The working folder ${host.cwd} cannot be opened. ${remedy}`,
    );
  }
}

function causeOf(error: unknown): string {
  const bashIsMissing = systemCode(error) === "ENOENT" && messageOf(error).startsWith("spawn");
  return bashIsMissing ? "bash is not on PATH. Install it and try again." : messageOf(error);
}

function withoutRunning(ending: Execution["ending"], output: string): Execution {
  return {
    ending,
    exitCode: null,
    output,
    omittedBytes: 0,
    confined: false,
    leftoversEnded: false,
  };
}

/** Whichever comes first: the exit, the time limit or a cancellation. */
function outcomeOf(group: ProcessGroup, { signal, timeoutMs }: ExecutionRequest): Promise<Outcome> {
  return new Promise((resolve) => {
    const settle = (ending: Outcome["ending"], exitCode: number | null = null): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
      resolve({ ending, exitCode });
    };
    const cancel = (): void => settle("cancelled");
    const timer = setTimeout(() => settle("timed_out"), Math.min(timeoutMs, MAX_TIMER_MS));
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    void group.exited.then((exitCode) => settle("exited", exitCode));
  });
}

function reportOutput(capture: OutputCapture, request: ExecutionRequest): NodeJS.Timeout {
  let reported = "";
  return setInterval(() => {
    const output = capture.soFar();
    if (output === reported) return;
    try {
      request.onOutput(output);
      reported = output;
    } catch {
      // A failing listener must not leave the command unwatched. The next tick tries again.
    }
  }, REPORT_INTERVAL_MS);
}
