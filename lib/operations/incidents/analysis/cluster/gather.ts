// Warning events, previous logs and rollout history, read with kubectl in the host's pinned context.
import { plural } from "@/lib/base";
import { maskUntrusted } from "@/lib/engine/secrets";
import type { Kubectl } from "@/lib/platform/machines";
import type { Labels } from "../../alerts/stored";
import { type Gathered, TEXT_CHARACTERS } from "../gathered";
import {
  eventShape,
  isSame,
  listObjects,
  type Pod,
  podShape,
  revisionShape,
  workloadOf,
} from "./objects";
import { isObjectName, type Scope, scopeOf, type Workload } from "./scope";

const MOST_EVENTS = 7;
const MOST_CONTAINERS = 2;
const MOST_WORKLOADS = 2;
const MOST_REVISIONS = 4;
/** More are read than are kept, so that a private key is seen from its start and masked whole. */
const LOG_LINES_READ = 200;
const LOG_LINES_KEPT = 20;
const LINE_CHARACTERS = 240;
const HAS_HISTORY = /^(Deployment|StatefulSet|DaemonSet)$/;

export async function gatherCluster(anywhere: Kubectl, alerts: Labels[]): Promise<Gathered[]> {
  const { scope, gaps } = scopeOf(alerts);
  const unread = gaps.map((missing) => ({ missing }));
  if (!scope) return unread;
  const flags = scope.namespace ? [`--namespace=${scope.namespace}`] : [];
  const kubectl: Kubectl = (args) => anywhere([...args, ...flags]);

  const listed = await listObjects(kubectl, ["pods"], podShape);
  const pods = typeof listed === "string" ? [] : listed.filter((it) => isInScope(it, scope));
  if (typeof listed === "string") unread.push(failure("The pods, and so their logs,", listed));
  else {
    const gone = scope.pods.filter((name) => !pods.some((it) => it.metadata.name === name));
    unread.push(...gone.map((name) => ({ missing: `The pod ${name} is gone, with its logs.` })));
  }

  const restarted = findRestarted(pods, scope);
  const suspects = isNarrow(scope) ? pods : restarted.map(({ pod }) => pod);
  const workloads = [...scope.workloads, ...suspects.flatMap((it) => workloadOf(it) ?? [])].filter(
    (it, index, all) => all.findIndex((other) => isSame(it, other)) === index,
  );
  const withHistory = workloads.filter(({ kind }) => HAS_HISTORY.test(kind));
  const read = await Promise.all([
    gatherEvents(kubectl, scope, pods, workloads),
    ...restarted.slice(0, MOST_CONTAINERS).map((it) => gatherLogs(kubectl, it)),
    ...withHistory.slice(0, MOST_WORKLOADS).map((it) => gatherHistory(kubectl, it)),
  ]);
  return [
    ...read,
    ...unread,
    ...leftOut(restarted.length - MOST_CONTAINERS, "The logs", "more restarted container"),
    ...leftOut(withHistory.length - MOST_WORKLOADS, "The rollouts", "more workload"),
  ];
}

function isNarrow({ pods, workloads }: Scope): boolean {
  return pods.length + workloads.length > 0;
}

function isInScope(pod: Pod, scope: Scope): boolean {
  const isOwned = scope.workloads.some((it) => isSame(it, workloadOf(pod)));
  return !isNarrow(scope) || isOwned || scope.pods.includes(pod.metadata.name);
}

interface Restarted {
  pod: Pod;
  container: Pod["status"]["containerStatuses"][number];
}

/** Those that an alert names come first, and then those that restarted most. */
function findRestarted(pods: Pod[], { containers }: Scope): Restarted[] {
  const isNamed = ({ container }: Restarted): number => Number(containers.includes(container.name));
  return pods
    .flatMap((pod) => {
      const all = [...pod.status.initContainerStatuses, ...pod.status.containerStatuses];
      return all.map((container) => ({ pod, container }));
    })
    .filter(({ pod, container }) => container.restartCount > 0 && isObjectName(pod.metadata.name))
    .sort((a, b) => isNamed(b) - isNamed(a) || b.container.restartCount - a.container.restartCount);
}

async function gatherEvents(
  kubectl: Kubectl,
  scope: Scope,
  pods: Pod[],
  workloads: Workload[],
): Promise<Gathered> {
  const events = await listObjects(
    kubectl,
    ["events", "--field-selector=type=Warning"],
    eventShape,
  );
  if (typeof events === "string") return failure("The cluster's events", events);
  const names = new Set([...scope.pods, ...pods.map((it) => it.metadata.name)]);
  // By its name, since the pod or ReplicaSet that an event tells of may be gone.
  const isOfWorkload = (name: string): boolean =>
    workloads.some((it) => name === it.name || name.startsWith(`${it.name}-`));
  const lines = events
    .filter(
      ({ involvedObject: { name } }) => !isNarrow(scope) || names.has(name) || isOfWorkload(name),
    )
    .map(({ metadata, involvedObject: { kind, name }, reason, message, series, ...old }) => {
      const at = series?.lastObservedTime ?? old.lastTimestamp ?? metadata.creationTimestamp;
      const count = series?.count ?? old.count ?? 1;
      return toLine(
        `${toMinute(at)} ${kind} ${name}: ${reason}${count > 1 ? ` ${count} times` : ""}`,
        message,
      );
    })
    .sort()
    .reverse();
  const older = lines.length - MOST_EVENTS;
  const shown = [...lines.slice(0, MOST_EVENTS), ...(older > 0 ? [`And ${older} older.`] : [])];
  const title = `Warning events in ${scope.namespace ?? "the context's namespace"}, newest first`;
  return { title, text: shown.join("\n") || "The cluster holds none about this." };
}

async function gatherLogs(kubectl: Kubectl, { pod, container }: Restarted): Promise<Gathered> {
  const { name, restartCount, lastState } = container;
  const subject = `container ${name} in pod ${pod.metadata.name}`;
  const flags = [`--container=${name}`, "--previous", `--tail=${LOG_LINES_READ}`];
  const { output, error } = await kubectl(["logs", pod.metadata.name, ...flags]);
  // A kubelet that has lost the logs says so as if that were their text.
  const problem =
    error ??
    (output.startsWith("unable to retrieve container logs")
      ? "its node no longer has them"
      : undefined);
  if (problem) return failure(`The previous logs of ${subject}`, problem);

  const ended = lastState?.terminated;
  const how = ended
    ? ` It last ended with code ${ended.exitCode} (${ended.reason ?? "no reason"}).`
    : "";
  const head = toLine(`It restarted ${plural(restartCount, "time")}.${how}`);
  const lines = maskUntrusted(output)
    .split("\n")
    .filter(Boolean)
    .slice(-LOG_LINES_KEPT)
    .map(shorten);
  // The cause of a crash stands at the end.
  while ([head, ...lines].join("\n").length > TEXT_CHARACTERS) lines.shift();
  const text = `${head}\n${lines.join("\n") || "It logged nothing."}`;
  return { title: `The end of the previous logs of ${subject}`, text };
}

/** From the objects behind `kubectl rollout history`, which itself shows neither times nor images. */
async function gatherHistory(kubectl: Kubectl, workload: Workload): Promise<Gathered> {
  const subject = `${workload.kind} ${workload.name}`;
  const type = workload.kind === "Deployment" ? "replicasets.apps" : "controllerrevisions.apps";
  const all = await listObjects(kubectl, [type], revisionShape);
  if (typeof all === "string") return failure(`The rollout history of ${subject}`, all);
  const lines = all
    .filter(({ metadata }) => metadata.ownerReferences.some((it) => isSame(workload, it)))
    .map(({ metadata: { annotations, creationTimestamp }, revision, spec, data }) => {
      const number = revision ?? Number(annotations["deployment.kubernetes.io/revision"] ?? 0);
      const images = (spec ?? data?.spec)?.template.spec.containers.map(({ image }) => image) ?? [];
      const start = `Revision ${number}, made ${toMinute(creationTimestamp)}: ${images.join(", ")}`;
      return { number, line: toLine(start, annotations["kubernetes.io/change-cause"]) };
    })
    .sort((a, b) => b.number - a.number)
    .slice(0, MOST_REVISIONS)
    .map(({ line }) => line);
  if (lines.length === 0) return { missing: `The cluster has no rollout history of ${subject}.` };
  return { title: `The last rollouts of ${subject}, newest first`, text: lines.join("\n") };
}

/** Masked before it is cut, as half a secret is not recognised. */
function toLine(start: string, detail: string = ""): string {
  const parts = [start, detail].filter(Boolean).map((it) => maskUntrusted(it));
  return shorten(parts.join(". ").replace(/\s+/g, " "));
}

function shorten(line: string): string {
  return line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS)}…` : line;
}

function toMinute(timestamp: string): string {
  return `${timestamp.slice(0, 16).replace("T", " ")} UTC`;
}

function failure(what: string, why: string): { missing: string } {
  return { missing: `${what} could not be read: ${why}.` };
}

function leftOut(count: number, what: string, noun: string): Gathered[] {
  return count > 0 ? [{ missing: `${what} of ${plural(count, noun)} were not read.` }] : [];
}
