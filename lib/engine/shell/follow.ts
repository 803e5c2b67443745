import { type Call, type ToolDescription } from "./context";
import type { Disk } from "./files/disk";
import { invoke } from "./invoke";
import { pinnedKubeconfig } from "./kubernetes";
import { pastLimit } from "./limits";
import { Pass } from "./pass";
import { Scope } from "./scope";
import { openInput } from "./sessions";
import { fixed, Input, Output } from "./streams";
import { Trace } from "./trace";
import { reportChosenTargets } from "./variables";
import { evaluate } from "./walk/script";
import { survive, walk } from "./walk/statements";
import type { Watcher } from "./watcher";

interface Setting {
  descriptions?: ToolDescription[];
  kubeContext?: string;
  pass?: Pass;
  needsDestinations?: boolean;
  /** In bash, with no terminal and no input. Otherwise it is the user's shell, with both. */
  isRunByBelay?: boolean;
  watcher?: Watcher;
}

/** Works out what a shell would do with the command, without doing any of it. */
export async function followCommand(
  command: string,
  cwd: string,
  disk: Disk,
  {
    descriptions = [],
    kubeContext,
    pass = new Pass(),
    isRunByBelay = false,
    needsDestinations = false,
    watcher,
  }: Setting = {},
): Promise<Trace> {
  const at: Call = {
    engine: { walk, invoke },
    descriptions,
    trace: new Trace(pass),
    disk,
    scope: new Scope(cwd, disk.facts.env, disk.facts.isEnvPartial),
    shell: isRunByBelay ? "bash" : "bash or zsh",
    stdin: new Input(fixed("")),
    stdout: new Output(0, !isRunByBelay),
    depth: 0,
    doubt: 0,
    idle: false,
    elevated: false,
    // A context is copied at every step, which is much faster if no copy adds a field.
    name: "",
    args: [],
    by: undefined,
    stage: undefined,
    isLast: false,
    isLate: false,
    passed: undefined,
    loop: undefined,
    frame: undefined,
  };
  if (!isRunByBelay) at.stdin = openInput(at);
  at.trace.needsDestinations = needsDestinations;
  at.trace.watcher = watcher;
  at.scope.set("0", ["bash"]);
  if (kubeContext !== undefined) {
    at.trace.cluster.pinned = kubeContext;
    at.scope.inherit("KUBECONFIG", pinnedKubeconfig(disk.facts.env));
  }
  await survive(at, () => evaluate(command, "the command", at));
  for (const limit of pass.budget.passed) {
    at.trace.effects.unshift({ kind: "unknown", why: pastLimit(limit), unseen: true });
  }
  reportChosenTargets(at);
  return at.trace;
}
