import type { Call } from "../../context";
import type { Target } from "../../effects";
import { find } from "../../files/locate";
import { HOLE, isKnown } from "../../holes";
import { kubeconfigFiles } from "../../kubernetes";
import type { Arguments } from "../../options";
import { actsAt, destination } from "../../places";
import { isUsualKubeconfig } from "../../variables";
import { every, isOn, named } from "../choices";
import type { Behaviour } from "../spec";
import { findDeparture } from "./departures";
import { noteChange } from "./dry-run";
import type { Kubeconfig } from "./kubeconfig";

const MAX_KUBECONFIG_BYTES = 2_000_000;
const OUTSIDE_NAMESPACES = /^(namespace|pv|node|crd|clusterrole\w*|storageclass)$/;
const SWITCHED = "cluster switched";

/** The context and namespace that a call works in. An approval is bound to them. */
export async function clusterOf(
  call: Call,
  args: Arguments,
): Promise<{ label: string; context?: string; namespaces: Target[] }> {
  const configs = call.trace.inputs.has(SWITCHED) ? [] : await kubeconfigs(call, args);
  const context =
    args.last("--context") ??
    call.trace.cluster.pinned ??
    configs.map((it) => text(it["current-context"])).find(Boolean);
  const entry = configs
    .flatMap((it) => it.contexts ?? [])
    .find((it) => it?.name === context)?.context;
  const cluster = configs
    .flatMap((it) => it.clusters ?? [])
    .find((it) => it?.name === entry?.cluster);
  const namespace = args.last("-n") ?? (entry && (text(entry.namespace) || "default"));
  const bound = JSON.stringify([context, namespace, text(cluster?.cluster?.server)]);
  call.trace.inputs.set(`cluster ${bound}`, bound);
  return {
    context,
    label: context ? `context ${context}` : "an unknown context",
    namespaces: args.has("-A") ? every("namespace") : named("namespace", [namespace]),
  };
}

/** Says where a call acts, and gives its action the namespace unless it has targets of its own. */
export async function inCluster(args: Arguments, does: Behaviour, call: Call): Promise<Behaviour> {
  const opaque =
    does.opaque || !args.all("--kubeconfig").every((it) => isUsualKubeconfig(call, it));
  if (isOn(args, "-h") && args.strangers.length === 0) return { opaque, act: null };
  await holdToPin(call, args, does);
  if (does.network === false) return { opaque };
  if (does.act || call.trace.needsDestinations) await noteCluster(call, args, does);
  if (does.act || opaque) await noteChange(call, does);
  if (!does.act) return { opaque };
  const { namespaces } = await clusterOf(call, args);
  const targets = does.targets?.flatMap((it) => (it.name === HOLE ? namespaces : it)) ?? namespaces;
  return { opaque, targets };
}

export async function noteCluster(
  call: Call,
  args: Arguments,
  { targets, things }: Behaviour,
): Promise<void> {
  const { context, label, namespaces } = await clusterOf(call, args);
  const isSteered = args.has("-s", "--server", "--cluster", "--kube-apiserver", "--kubeconfig");
  const reached = targets?.flatMap((it) => (it.name === HOLE ? namespaces : it)) ?? namespaces;
  const [only, other] = new Set(
    reached.filter(({ kind }) => kind === "namespace").map(({ name }) => name),
  );
  const part = only && only !== "*" && other === undefined ? only : null;
  const inside = args.has("-A") ? "all namespaces" : part && `namespace ${part}`;
  const isOutside = things?.every(({ kind }) => OUTSIDE_NAMESPACES.test(kind));
  actsAt(call, {
    ...destination("context", isSteered ? undefined : context),
    part,
    label: inside && !isOutside ? `${label}, ${inside}` : label,
  });
}

async function holdToPin(call: Call, args: Arguments, does: Behaviour): Promise<void> {
  const { cluster } = call.trace;
  if (cluster.pinned === undefined) return;
  const departure = findDeparture(call, args, does, cluster.pinned);
  if (departure) cluster.departures.add(departure);
  if (departure || does.network === false) return;
  const contexts = (await kubeconfigs(call, args)).flatMap((it) => it.contexts ?? []);
  if (!contexts.some((it) => it?.name === cluster.pinned)) cluster.isPinMissing = true;
}

/** After a switch, what the kubeconfig says now does not hold for the rest of the command. */
export function noteClusterSwitch(call: Call): undefined {
  call.trace.inputs.set(SWITCHED, "");
  call.trace.cluster.departures.add("switches or edits a context");
}

/** Stands among an action's targets for the namespace that the call works in. */
export const OWN_NAMESPACE: Target = { kind: "namespace", name: HOLE };

/** The files hold credentials, so nothing but names may leave this module. */
async function kubeconfigs(call: Call, args: Arguments): Promise<Kubeconfig[]> {
  const variable = (name: string): string | undefined => call.scope.get(name)?.[0];
  const env =
    call.trace.cluster.pinned === undefined
      ? { KUBECONFIG: variable("KUBECONFIG"), HOME: variable("HOME") }
      : call.disk.facts.env;
  const list = args.last("--kubeconfig") ?? kubeconfigFiles(env);
  const configs: Kubeconfig[] = [];
  for (const word of isKnown(list) ? list.split(":") : []) {
    const place = await find(call, word, true);
    if (place?.node?.type !== "file") continue;
    if (call.disk.overlay.touches(place.path)) return [];
    const { parseKubeconfig } = await import("./kubeconfig");
    configs.push(parseKubeconfig(await call.disk.facts.readText(place.path, MAX_KUBECONFIG_BYTES)));
  }
  return configs;
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
