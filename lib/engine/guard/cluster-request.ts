// The operation of a request to a Kubernetes API server, whichever client sent it.
import {
  type Action,
  type Effect,
  type Invocation,
  kindNamed,
  quoteIfNeeded,
  type Target,
  wordsForKind,
} from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import { checkOperation } from "./check";
import { guessSender } from "./cluster-senders";
import type { Concern } from "./concern";
import type { Operation, Prediction } from "./operation";
import type { Setting } from "./scene";
import { shellCommand } from "./shell-command";

export interface ClusterRequest {
  /** What the rules call the cluster, among an environment's `contexts`. */
  context: string;
  /** Such as `Deployment`. */
  kind: string;
  /** Such as `deployments`. */
  resource: string;
  name: string;
  namespace?: string;
  does: keyof typeof DEEDS;
  /** The paths of the fields that an update changes. */
  fields?: string[];
  /** For an update or a scaling that sets them. */
  replicas?: number;
  /** For a deletion with no grace period, and an update that removes a finalizer. */
  isForced?: boolean;
  exec?: { command: string[]; container?: string; hasInput: boolean };
  /** It would change Belay itself, or what Belay enforces. */
  isOnBelay?: boolean;
}

const DEEDS = {
  create: { words: ["create"], verb: "Creates" },
  update: { words: ["patch"], verb: "Changes" },
  scale: { words: ["scale"], verb: "Scales" },
  restart: { words: ["rollout", "restart"], verb: "Restarts" },
  delete: { words: ["delete"], verb: "Deletes", harm: "data-loss" },
  evict: { words: ["delete"], verb: "Evicts", harm: "outage", deeds: { does: ["delete", "stop"] } },
  taint: { words: ["taint"], verb: "Evicts the pods of", harm: "outage" },
  token: { words: ["create", "token"], verb: "Makes a login token for" },
  exec: { words: ["exec"], verb: "Runs a command in" },
  attach: { words: ["attach"], verb: "Attaches to" },
  portforward: { words: ["port-forward"], verb: "Forwards a port of" },
  proxy: { words: ["proxy"], verb: "Sends a request to" },
} satisfies Record<string, Omit<Action, "resource"> & { words: string[] }>;

/** What `protect_volume`, `protect_service` and `protect_namespace` take each kind for. */
const PROTECTED_AS: Record<string, Target["kind"]> = {
  Namespace: "namespace",
  PersistentVolume: "volume",
  PersistentVolumeClaim: "volume",
  Service: "service",
  Deployment: "service",
  StatefulSet: "service",
  DaemonSet: "service",
};
const IN_ANY_NAMESPACE: Target = { kind: "namespace", name: null };
const OPENS_A_STREAM = /^(exec|attach|portforward|proxy)$/;

const ON_BELAY: Concern = {
  code: "own_files",
  verdict: "deny",
  message: "An agent may not change Belay, or the rules that govern it.",
};

export function checkClusterRequest(
  request: ClusterRequest,
  setting: Setting,
): Promise<Assessment> {
  return checkOperation(clusterRequest(request), setting);
}

/** The plainest kubectl command that sends it. People read that, and statements about commands meet it. */
export function asKubectl(request: ClusterRequest): string {
  return ["kubectl", ...argumentsOf(request)].map(quoteIfNeeded).join(" ");
}

export function targetsOfObject(
  object: Pick<ClusterRequest, "kind" | "name" | "namespace">,
): Target[] {
  const { kind, name, namespace } = object;
  const protectedAs = PROTECTED_AS[kind];
  const targets: Target[] = namespace ? [{ kind: "namespace", name: namespace }] : [];
  return protectedAs ? [...targets, { kind: protectedAs, name }] : targets;
}

function clusterRequest(request: ClusterRequest): Operation {
  return {
    async predict(scene, pass) {
      const own = predictOwn(request);
      if (!request.exec || request.isOnBelay) return own;
      const inside = await shellCommand(asKubectl(request)).predict(scene, pass);
      // What it is sent later could be anything, as with a shell.
      if (!request.exec.hasInput) return inside;
      const invocations = [inside, own].flatMap((it) => it.invocations ?? []);
      return { ...inside, invocations, effects: [...inside.effects, ...own.effects] };
    },
  };
}

function predictOwn(request: ClusterRequest): Prediction {
  const { kind, resource, name, does } = request;
  const by = callOf(request);
  const action = actionOf(request);
  const targets = targetsOfObject(request);
  const reachesAll =
    /^(Node|CustomResourceDefinition)$/.test(kind) && (action.harm || does === "proxy");
  const effects: Effect[] = [
    {
      ...action,
      kind: "act",
      resource: "object",
      names: [`${kind} ${name}`],
      things: [{ kind: kindNamed(resource) ?? "other", name }],
      targets: reachesAll ? [IN_ANY_NAMESPACE] : targets,
      by,
    },
  ];
  if (does === "token") effects.push({ kind: "secret", what: "a new login token", by });
  if (OPENS_A_STREAM.test(does))
    effects.push({
      kind: "unknown",
      why: "Belay cannot see what is sent over this connection.",
      by,
    });
  const concerns = request.isOnBelay ? [ON_BELAY] : [];
  return {
    effects,
    concerns,
    invocations: [by, guessSender(request, by)],
    command: asKubectl(request),
  };
}

function actionOf({ does, replicas, isForced }: ClusterRequest): Omit<Action, "resource"> {
  const { words, ...usual } = DEEDS[does];
  if (does === "update" && isForced) return { verb: "Removes a finalizer of", harm: "data-loss" };
  if (replicas === undefined) return usual;
  const others = does === "update" ? (["update"] as const) : [];
  return replicas > 0
    ? { ...usual, deeds: { does: [...others, "scale"] } }
    : { verb: "Scales to zero", harm: "outage", deeds: { does: [...others, "scale", "stop"] } };
}

function callOf(request: ClusterRequest): Invocation {
  const { context, kind, resource, name, namespace } = request;
  const thing = kindNamed(resource);
  // A ban may call the kind `ns`, `namespace` or `namespaces`.
  const spellings = [resource, ...(thing ? wordsForKind(thing) : [])].flatMap((type) => [
    ["kubectl", ...argumentsOf(request, [type, name])],
    ["kubectl", ...argumentsOf(request, [`${type}/${name}`])],
  ]);
  const part = kind === "Namespace" ? name : (namespace ?? null);
  const label = `context ${context}${namespace ? `, namespace ${namespace}` : ""}`;
  const destinations = [{ kind: "context" as const, name: context, part, label }];
  return { program: "kubectl", args: argumentsOf(request), spellings, destinations };
}

function argumentsOf(request: ClusterRequest, object: string[] = objectWords(request)): string[] {
  const { context, namespace, does, replicas, isForced, exec } = request;
  const options = [
    does === "scale" && replicas !== undefined && `--replicas=${replicas}`,
    does === "delete" && isForced && ["--force", "--grace-period=0"],
    exec?.hasInput && "--stdin",
    exec?.container && `--container=${exec.container}`,
    namespace && `--namespace=${namespace}`,
    `--context=${context}`,
    exec && ["--", ...exec.command],
  ];
  return [...DEEDS[does].words, ...object, ...options.flatMap((it) => it || [])];
}

function objectWords({ kind, name, does }: ClusterRequest): string[] {
  const isImplied = does === "token" || (kind === "Pod" && OPENS_A_STREAM.test(does));
  return isImplied ? [name] : [kind.toLowerCase(), name];
}
