import { onceEach } from "@/lib/base";
import type { Constraint } from "@/lib/engine/rules";
import { followCommand, HOLE, type Pass } from "@/lib/engine/shell";
import { addOtherNames } from "./aliases/hard-links";
import { checkCharacters } from "./characters";
import { checkPinnedContext, listClusterChanges } from "./cluster";
import { type Concern, gather } from "./concern";
import { listPreviewable } from "./foresight";
import { checkLookAlikes } from "./look-alikes";
import type { Operation, Prediction } from "./operation";
import type { Scene } from "./scene";
import { suggest } from "./suggestion";

const askedBy = onceEach((constraints: Constraint[]) => ({
  tools: constraints.filter((it) => it.kind === "tool"),
  needsDestinations: constraints.some((it) => it.kind === "environment" || it.at),
}));

/** The operation of running a command in a shell. */
export function shellCommand(command: string): Operation {
  return {
    predict: (scene, pass) => predict(command, scene, pass),
    suggest: (denial, judge) => suggest(command, denial, (guess) => judge(shellCommand(guess))),
  };
}

async function predict(command: string, scene: Scene, pass: Pass): Promise<Prediction> {
  const { start, policy, ownDisk, isRunByBelay } = scene;
  const { tools, needsDestinations } = askedBy(policy.constraints);
  const setting = {
    // A fence rests on proof, and a description is only someone's word.
    descriptions: policy.fence === undefined ? tools : [],
    kubeContext: policy.kubeContext,
    pass,
    isRunByBelay,
    needsDestinations,
  };
  const trace = await followCommand(command, start ?? HOLE, ownDisk.afresh(), setting);
  const concerns = await gather([
    trace.sharedChanges.length > 0 && (() => addOtherNames(trace, scene).then(() => [])),
    () => checkPinnedContext(trace),
    () => checkCharacters(command),
    () => checkLookAlikes(command),
    () => checkSkippedText(pass),
  ]);
  const { effects, inputs, moves, invocations, operands } = trace;
  const blindSpots = [...trace.blindSpots];
  const { cluster } = listClusterChanges(trace);
  return {
    effects,
    concerns,
    blindSpots,
    inputs,
    moves,
    command,
    invocations,
    operands,
    cluster,
    previewable: listPreviewable(trace),
  };
}

/** A person could otherwise approve a part that a rule forbids. */
function checkSkippedText({ budget }: Pass): Concern[] {
  const message =
    "Is too large for Belay to check every part against the rules. Split it into smaller commands.";
  return budget.hasSkippedText ? [{ code: "not_checked", message, verdict: "deny" }] : [];
}
