import type { Call } from "../../context";
import { showHoles } from "../../holes";
import { pinnedKubeconfig } from "../../kubernetes";
import type { Arguments } from "../../options";
import type { Behaviour } from "../spec";

const CHOOSES_CLUSTER = ["--kubeconfig", "--cluster", "--server", "--kube-apiserver"];
const HELM_CHOOSES = ["HELM_KUBECONTEXT", "HELM_KUBEAPISERVER"];
const EDITS_CONTEXTS = /^(use(-context)?|set(-context|-cluster)?|unset|rename-context)$/;

/** How a call would get away from the pinned context, as it follows "it". */
export function findDeparture(
  call: Call,
  args: Arguments,
  does: Behaviour,
  pinned: string,
): string | undefined {
  const other = args.all("--context").find((it) => it !== pinned);
  if (other !== undefined) return `names the context ${showHoles(other)}`;
  const flag = CHOOSES_CLUSTER.find((it) => args.has(it));
  if (flag) return `chooses a cluster with ${flag}`;
  // Helm has another -s, and the parser can find one in `-ojson`.
  const namesServer = args.has("-s") && call.args.some((it) => /^-[AR]*s|^--server/.test(it));
  if (namesServer && call.name !== "helm") return "chooses a cluster with --server";
  const variable = call.name === "helm" && HELM_CHOOSES.find((it) => setsOther(call, it, pinned));
  if (variable) return `chooses a cluster with ${variable}`;
  if (call.elevated) return `runs ${call.name} as another user, who has another kubeconfig`;
  const files = call.scope.get("KUBECONFIG");
  if (files?.length !== 1 || files[0] !== pinnedKubeconfig(call.disk.facts.env))
    return "changes KUBECONFIG";

  const isConfig = does.network === false && call.args.includes("config");
  const isEdit = isConfig && call.args.some((it) => EDITS_CONTEXTS.test(it));
  return isEdit ? "switches or edits a context" : undefined;
}

function setsOther({ scope }: Call, variable: string, pinned: string): boolean {
  const values = scope.isExported(variable) ? scope.get(variable) : undefined;
  return values?.some((it) => it !== "" && it !== pinned) ?? false;
}
