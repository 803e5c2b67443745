// Puts what the cluster said into the words of the rules.
import { type Foreseen, targetsOfObject } from "@/lib/engine/guard";
import { type Deed, type DryRun, kindNamed } from "@/lib/engine/shell";
import type { TouchedObject } from "./objects";

type Action = Foreseen["actions"][number];

const DOES: Record<TouchedObject["change"], Pick<Action, "verb" | "harm">> = {
  create: { verb: "Creates" },
  change: { verb: "Changes" },
  delete: { verb: "Deletes", harm: "data-loss" },
  evict: { verb: "Evicts", harm: "outage" },
};

export function actionOn(object: TouchedObject, call: DryRun): Action {
  const { kind, name, change } = object;
  return {
    ...DOES[change],
    ...(change === "change" && { deeds: { does: deedsOfChange(object, call) } }),
    resource: "object",
    names: [`${kind} ${name}`],
    things: [{ kind: kindNamed(kind) ?? "other", name }],
    targets: targetsOfObject(object),
  };
}

/** A manifest that sets the replicas scales a workload as much as `kubectl scale` does. */
function deedsOfChange({ fields = [] }: TouchedObject, { verb }: DryRun): Deed[] {
  if (verb === "rollout restart") return ["restart"];
  const replicas = fields.find(({ path }) => path === "spec.replicas");
  const deeds: Deed[] = verb === "scale" ? [] : ["update"];
  if (replicas || verb === "scale") deeds.push("scale");
  if (replicas?.after === "0") deeds.push("stop");
  return deeds;
}
