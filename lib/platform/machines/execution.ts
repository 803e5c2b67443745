// What running a command involves on any machine.
import { BelayError, formatBytes } from "@/lib/base";
import type { OutputCapture } from "./output";
import type { Execution, ExecutionRequest } from "./types";

/** Linux allows one argument 128 KiB. */
const MAX_COMMAND_BYTES = 128_000;
const REPORT_INTERVAL_MS = 250;
/** A longer delay makes Node's timers fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

type Exit = Pick<Execution, "ending" | "exitCode">;

export function checkCommandText(command: string): void {
  if (command.includes("\0")) {
    throw new BelayError("invalid", "The command holds a NUL character. Remove it and try again.");
  }
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    const limit = formatBytes(MAX_COMMAND_BYTES);
    throw new BelayError("invalid", `The command is longer than ${limit}. Put it in a script.`);
  }
}

export function withoutRunning(ending: Execution["ending"], output: string): Execution {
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
export function exitOf(
  exited: Promise<number | null>,
  { signal, timeoutMs }: ExecutionRequest,
): Promise<Exit> {
  return new Promise((resolve) => {
    const settle = (ending: Exit["ending"], exitCode: number | null = null): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
      resolve({ ending, exitCode });
    };
    const cancel = (): void => settle("cancelled");
    const timer = setTimeout(() => settle("timed_out"), Math.min(timeoutMs, MAX_TIMER_MS));
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    void exited.then((exitCode) => settle("exited", exitCode));
  });
}

export function reportOutput(capture: OutputCapture, request: ExecutionRequest): NodeJS.Timeout {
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
