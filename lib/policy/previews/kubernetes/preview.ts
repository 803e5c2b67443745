// Shows the objects that a command would touch in a cluster, from dry runs on its server.
import { z } from "zod";
import { formatList, groupBy, plural, sha256 } from "@/lib/base";
import type { DryRun } from "@/lib/engine/shell";
import { type Here, machineOf, openKubectl, type Place } from "@/lib/platform/machines";
import type { Preview, PreviewAnswer, PreviewRequest } from "../preview";
import { isOnlyLookedUp, type TouchedObject, touchedObject, tryOnServer } from "./dry-run";

const OBJECTS_SHOWN = 200;
const MOST_CALLS = 10;
const KINDS_NAMED = 3;
const GRAVEST_FIRST: TouchedObject["change"][] = ["delete", "evict", "change", "create"];
const HOLDS_OTHERS = /^(Namespace|CustomResourceDefinition)$/;
const OWNS_OTHERS = /^(Deployment|(Replica|Stateful|Daemon)Set|(Cron)?Job|PersistentVolumeClaim)$/;

const schema = z
  .object({
    /** Missing where the host pins no context, and nothing was tried. */
    context: z.string().optional(),
    /** Gravest change first. */
    objects: z.array(touchedObject).describe(`The first ${OBJECTS_SHOWN}.`),
    count: z.int(),
    gaps: z.array(z.string()).describe("Why there may be more objects."),
    /** What no dry run shows. */
    notes: z.array(z.string()),
  })
  .describe("For a kubectl command that a person is asked about: what its dry run showed.");

export type ClusterPreview = z.output<typeof schema>;

export const kubernetesPreview: Preview<typeof schema> = {
  schema,
  isSlow: ({ cluster }) => cluster?.changes.some((it) => "dryRun" in it) === true,
  ask,
  findMove: (approved, now) =>
    approved?.context === now?.context ? undefined : "its Kubernetes context changed",
  describeDrift(approved, now) {
    if (approved.gaps.length === 0 && now.gaps.length > 0)
      return "the objects that it touches can no longer be listed";
    if (approved.gaps.length > 0 && now.gaps.length === 0)
      return "the objects that it touches can now be listed";
    if (approved.count === now.count) return "an object that it touches is no longer the same one";
    return `it now touches ${plural(now.count, "object")}, not ${approved.count}`;
  },
};

async function ask(request: PreviewRequest): Promise<PreviewAnswer<ClusterPreview> | undefined> {
  const { config, host, mask } = request;
  const { cluster } = request.assessment;
  if (!cluster) return undefined;
  const calls = cluster.changes.flatMap((it) => ("dryRun" in it ? it.dryRun : []));
  const skipped = cluster.changes.flatMap((it) => ("skipped" in it ? it.skipped : []));
  const { objects, failures } = await tryCalls(config, host, calls);
  const preview: ClusterPreview = {
    objects: objects
      .slice(0, OBJECTS_SHOWN)
      .map(({ uid, name, ...rest }) => ({ ...rest, name: mask(name) })),
    count: objects.length,
    gaps: [...new Set([...skipped, ...failures])].slice(0, MOST_CALLS).map(mask),
    notes: findNotes(calls, objects),
  };
  if (!host.kubeContext) return { shown: preview };

  const isComplete = preview.gaps.length === 0;
  const digest = sha256(JSON.stringify([isComplete, objects.map(keyOf)]));
  const pinned = { shown: { ...preview, context: host.kubeContext }, digest };
  const [first, second] = cluster.changes;
  if (!first || second || !isComplete || !cluster.isAll || objects.length === 0) return pinned;
  const context = `context ${host.kubeContext}`;
  const environment = cluster.environments?.join(" and ");
  const where = environment ? `${environment} (${context})` : context;
  return { ...pinned, summary: mask(`${first.action} ${describeObjects(objects)}, in ${where}`) };
}

async function tryCalls(
  config: Here,
  host: Place,
  calls: DryRun[],
): Promise<{ objects: TouchedObject[]; failures: string[] }> {
  if (!host.kubeContext || calls.length === 0) return { objects: [], failures: [] };
  const kubectl = openKubectl(await machineOf(host, config).facts(), host.cwd, host.kubeContext);
  const found = new Map<string, TouchedObject>();
  const failures: string[] = [];
  for (const [index, call] of calls.slice(0, MOST_CALLS).entries()) {
    const { objects, error } = await tryOnServer(kubectl, call);
    for (const object of objects) found.set(keyOf(object), object);
    if (error) failures.push(`The dry run of kubectl ${call.verb} failed: ${error}.`);
    else if (index > 0 && objects.length === 0)
      failures.push(`kubectl ${call.verb} finds nothing now, but may after the calls before it.`);
  }
  if (calls.length > MOST_CALLS) failures.push(`Only the first ${MOST_CALLS} calls were tried.`);
  const objects = [...found].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object);
  return { objects, failures };
}

function keyOf({ change, kind, namespace, name, uid }: TouchedObject): string {
  return [GRAVEST_FIRST.indexOf(change), kind, namespace, name, uid].join(" ");
}

/** What a dry run cannot show. */
function findNotes(calls: DryRun[], objects: TouchedObject[]): string[] {
  const deletes = (kinds: RegExp): boolean =>
    objects.some(({ change, kind }) => change === "delete" && kinds.test(kind));
  const evicts = ({ verb, operands }: DryRun): boolean =>
    verb === "taint" && operands.some((it) => it.endsWith(":NoExecute"));
  const notes: [boolean, string][] = [
    [
      deletes(HOLDS_OTHERS),
      "All that is in a namespace, or of a custom kind, goes with it. That is not listed.",
    ],
    [
      deletes(OWNS_OTHERS),
      "What these own, such as pods or volumes, may go with them. That is not listed.",
    ],
    [calls.some(evicts), "The pods that the taint evicts are not listed."],
    [
      calls.some(isOnlyLookedUp),
      "kubectl has no dry run of this rollout command, so its objects were only looked up.",
    ],
    [calls.length > 1, "Each call was tried without the changes of those before it."],
  ];
  return notes.flatMap(([applies, note]) => (applies ? note : []));
}

/** "Deployment web and 3 Pods in shop". */
function describeObjects(objects: TouchedObject[]): string {
  const kinds = [...groupBy(objects, ({ kind }) => kind)].map(([kind, [first, ...rest]]) =>
    rest.length > 0 ? plural(rest.length + 1, kind, pluralOf(kind)) : `${kind} ${first?.name}`,
  );
  const what = kinds.length > KINDS_NAMED ? plural(objects.length, "object") : formatList(kinds);
  const namespaces = [...new Set(objects.flatMap(({ namespace }) => namespace ?? []))];
  if (namespaces.length === 0) return what;
  return `${what} in ${namespaces.length > 1 ? plural(namespaces.length, "namespace") : namespaces[0]}`;
}

function pluralOf(kind: string): string {
  if (kind.endsWith("s")) return kind.endsWith("ss") ? `${kind}es` : kind;
  return `${kind.replace(/(?<![aeiou])y$/, "ie")}s`;
}
