import { realpath, stat } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { BelayError, messageOf, systemCode } from "@/lib/base";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import { commandEnvironment } from "./environment";
import { checkCommandText, exitOf, reportOutput, withoutRunning } from "./execution";
import { confinement, fence } from "./fence/fence";
import { pinFolder, pinHere } from "./kubernetes/pin";
import { OutputCapture } from "./output";
import { BASH, type ProcessGroup, startGroup, waitAtMost } from "./process-group";
import type { Execution, ExecutionRequest } from "./types";

/** How long output may still arrive after the command exits, before stragglers are ended. */
const LINGER_MS = 250;

/** Runs a command once, and ends whatever it leaves in its process group. Never rejects. */
export async function execute(request: ExecutionRequest): Promise<Execution> {
  const { host, command } = request;
  let capture: OutputCapture;
  let group: ProcessGroup;
  try {
    await checkRunnable(request);
    capture = new OutputCapture([...maskCommand(command).secrets, ...(request.secrets ?? [])]);
    let env = commandEnvironment(host);
    if (host.kubeContext) env = await pinHere(host.kubeContext, env, request.dataDir);
    if (request.signal.aborted) return withoutRunning("cancelled", "");
    group = await startGroup(
      [...(await enclosure(request)), ...BASH, "--", command],
      { cwd: host.cwd, env },
      (chunk) => capture.write(chunk),
    );
  } catch (error) {
    return withoutRunning("not_started", maskText(causeOf(error)));
  }

  const reporting = reportOutput(capture, request);
  const outcome = await exitOf(group.exited, request);
  const isCutShort = outcome.ending !== "exited";
  const hasLeftovers = !isCutShort && (await outlivesCommand(group));
  await group.end();
  // KILL does not reach a process that sudo started.
  const survived = (isCutShort || hasLeftovers) && (await outlivesCommand(group));
  clearInterval(reporting);
  return {
    ...outcome,
    ...capture.end(),
    confined: request.walls !== null,
    leftoversEnded: hasLeftovers && !survived,
    ...(survived && { survived }),
  };
}

async function enclosure({ host, dataDir, walls }: ExecutionRequest): Promise<string[]> {
  if (!walls) return [];
  if (host.kind === "practice") return confinement(await realpath(host.cwd), walls);
  if (!host.kubeContext) return fence(walls);
  // The one part of the data folder that a command needs.
  const path = await realpath(pinFolder(dataDir));
  return fence([...walls, { path, access: "read-only", isFolder: true }]);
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
  checkCommandText(command);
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
