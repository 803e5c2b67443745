import { messageOf } from "@/lib/base";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import { UNATTENDED } from "../environment";
import { checkCommandText, exitOf, reportOutput, withoutRunning } from "../execution";
import { fence } from "../fence/fence";
import { pinRemotely } from "../kubernetes/pin";
import { OutputCapture } from "../output";
import type { Execution, ExecutionRequest, LostExecution } from "../types";
import type { SshTarget } from "./client";
import { prepareCommand, type RemoteCommand } from "./session";

/** Runs a command once on another machine. Never rejects. */
export async function executeRemotely(
  target: SshTarget,
  request: ExecutionRequest,
): Promise<Execution | LostExecution> {
  const { command, host, searchPath, timeoutMs, walls } = request;
  let capture: OutputCapture;
  let remote: RemoteCommand;
  try {
    checkCommandText(command);
    capture = new OutputCapture(maskCommand(command).secrets);
    const env = { ...UNATTENDED, ...(searchPath && { PATH: searchPath }) };
    const setUp = host.kubeContext ? pinRemotely(host.kubeContext) : "";
    const prepared = {
      command,
      prefix: walls ? fence(walls) : [],
      cwd: host.cwd,
      env,
      setUp,
      timeoutMs,
    };
    remote = await prepareCommand(target, prepared, (chunk) => capture.write(chunk));
  } catch (error) {
    return withoutRunning("not_started", maskText(messageOf(error)));
  }
  if (request.signal.aborted) {
    await remote.end();
    return withoutRunning("cancelled", "");
  }

  remote.start();
  const reporting = reportOutput(capture, request);
  const outcome = await exitOf(remote.exited, request);
  const { isConfirmed, hadLeftovers, holdsOutput } = await remote.end();
  clearInterval(reporting);
  const captured = capture.end();
  if (!isConfirmed) return { ending: "lost", output: captured.output };
  const isCutShort = outcome.ending !== "exited";
  // No signal reaches a process that sudo started, or one that left the group.
  const survived = holdsOutput && (isCutShort || hadLeftovers);
  const leftoversEnded = hadLeftovers && !isCutShort && !survived;
  return {
    ...outcome,
    ...captured,
    confined: walls !== null,
    leftoversEnded,
    ...(survived && { survived }),
  };
}
