// What becomes of an object under the verbs whose dry run prints it unchanged, or that have none.
import { fieldsOf } from "@/lib/base";
import type { DryRun } from "@/lib/engine/shell";
import type { Kubectl } from "@/lib/platform/machines";
import { flagOf, type Found, type KubeObject, readObjects } from "./objects";

const RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";
const REVISION = "deployment.kubernetes.io/revision";
/** A rollback leaves a Deployment these annotations, and takes all others from the old revision. */
const OWN_ANNOTATION =
  /^(deployment\.kubernetes\.io\/|kubectl\.kubernetes\.io\/last-applied|deprecated\.deployment\.)/;

const EDITS: Record<string, (object: KubeObject, call: DryRun) => KubeObject> = {
  scale: (it, call) => withField(it, ["spec", "replicas"], Number(flagOf(call, "replicas"))),
  cordon: (it) => withField(it, ["spec", "unschedulable"], true),
  drain: (it) => withField(it, ["spec", "unschedulable"], true),
  uncordon: (it) => withField(it, ["spec", "unschedulable"], undefined),
  "rollout pause": (it) => withField(it, ["spec", "paused"], true),
  "rollout resume": (it) => withField(it, ["spec", "paused"], undefined),
  "rollout restart": (it) =>
    withField(it, ["spec", "template", "metadata", "annotations", RESTARTED_AT], "(when it runs)"),
};

export function isWorkedOut({ verb }: DryRun): boolean {
  return verb in EDITS || verb === "rollout undo";
}

/** The objects as the call would leave them. */
export async function workOut(
  kubectl: Kubectl,
  call: DryRun,
  live: KubeObject[],
): Promise<Found<KubeObject>> {
  const edit = EDITS[call.verb];
  if (edit) return { objects: live.map((it) => edit(it, call)) };
  const objects: KubeObject[] = [];
  for (const workload of live) {
    const kind = workload.kind === "Deployment" ? "replicasets" : "controllerrevisions";
    const words = ["get", `${kind}.apps`, `--namespace=${workload.metadata.namespace}`];
    const history = await readObjects(kubectl, words);
    const revision = chooseRevision(workload, history.objects, Number(flagOf(call, "to-revision")));
    if (!revision) return { objects, error: history.error ?? "the revision was not found" };
    objects.push(rollBack(workload, revision));
  }
  return { objects };
}

/** Without a number, the one before the latest. */
function chooseRevision(
  { metadata: { uid } }: KubeObject,
  history: KubeObject[],
  wanted: number,
): KubeObject | undefined {
  const numberOf = (it: KubeObject): number =>
    Number(it.revision ?? it.metadata.annotations?.[REVISION] ?? 0);
  const own = history
    .filter(({ metadata }) => metadata.ownerReferences?.some((it) => it.uid === uid))
    .sort((a, b) => numberOf(b) - numberOf(a));
  return wanted > 0 ? own.find((it) => numberOf(it) === wanted) : own[1];
}

function rollBack(workload: KubeObject, revision: KubeObject): KubeObject {
  if (revision.kind === "ControllerRevision") {
    const { $patch, ...template } = fieldsOf(fieldsOf(fieldsOf(revision.data).spec).template);
    return withField(workload, ["spec", "template"], template);
  }
  const hash = ["metadata", "labels", "pod-template-hash"];
  const template = withField(fieldsOf(fieldsOf(revision.spec).template), hash, undefined);
  const annotationsOf = ({ metadata }: KubeObject, areOwn: boolean): [string, string][] =>
    Object.entries(metadata.annotations ?? {}).filter(([it]) => OWN_ANNOTATION.test(it) === areOwn);
  const annotations = [...annotationsOf(workload, true), ...annotationsOf(revision, false)];
  const restored = withField(workload, ["spec", "template"], template);
  return withField(restored, ["metadata", "annotations"], Object.fromEntries(annotations));
}

/** A copy, with the field set or, for undefined, removed. */
function withField<Whole extends object>(whole: Whole, path: string[], value: unknown): Whole {
  const [key = "", ...rest] = path;
  const { [key]: old, ...others } = fieldsOf(whole);
  const part = rest.length > 0 ? withField(fieldsOf(old), rest, value) : value;
  return (part === undefined ? others : { ...others, [key]: part }) as Whole;
}
