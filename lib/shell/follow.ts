import { messageOf } from "@/lib/errors";
import { emit, type Context, type ToolDescription } from "./context";
import type { Disk } from "./files/disk";
import { invoke } from "./invoke";
import { pinnedKubeconfig } from "./kubernetes";
import { LimitError } from "./limits";
import { Scope } from "./scope";
import { fixed, Input, Output } from "./streams";
import { Trace } from "./trace";
import { reportChosenTargets } from "./variables";
import { evaluate } from "./walk/script";
import { walk } from "./walk/statements";

/** Works out what `bash -c command` would do, with no terminal, without doing any of it. */
export async function followCommand(
  command: string,
  cwd: string,
  disk: Disk,
  descriptions: ToolDescription[] = [],
  kubeContext?: string,
): Promise<Trace> {
  const at: Context = {
    engine: { walk, invoke },
    descriptions,
    trace: new Trace(),
    disk,
    scope: new Scope(cwd, disk.facts.env, disk.facts.isEnvPartial),
    stdin: new Input(fixed("")),
    stdout: new Output(0),
    depth: 0,
    doubt: 0,
    idle: false,
    elevated: false,
  };
  at.scope.set("0", ["bash"]);
  if (kubeContext !== undefined) {
    at.trace.cluster.pinned = kubeContext;
    at.scope.inherit("KUBECONFIG", pinnedKubeconfig(disk.facts.env));
  }
  try {
    await evaluate(command, "the command", at);
  } catch (error) {
    const cause = messageOf(error);
    const why = error instanceof LimitError ? cause : `Belay could not finish checking: ${cause}.`;
    emit(at, { kind: "unknown", why, unseen: true });
  }
  reportChosenTargets(at);
  return at.trace;
}
