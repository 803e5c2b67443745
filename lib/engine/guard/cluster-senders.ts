// The API server never learns which command sent a request. A ban on one that could have, such as
// `kubectl apply`, makes the request wait for a person.
import type { Invocation } from "@/lib/engine/shell";
import type { ClusterRequest } from "./cluster-request";

const ANY = /^/;

/** Each with what it does, to which kinds, and the fields that it changes. */
const SENDERS: [verbs: string[], does: RegExp, kinds: RegExp, fields?: RegExp][] = [
  [["apply -f"], /^(create|update|scale|taint)$/, ANY],
  [["edit", "patch", "replace -f"], /^(update|scale|taint)$/, ANY],
  [["run", "debug"], /^create$/, /^Pod$/],
  [["expose"], /^create$/, /^Service$/],
  [["autoscale"], /^create$/, /^HorizontalPodAutoscaler$/],
  [["label"], /^update$/, ANY, /^metadata\.labels/],
  [["annotate"], /^update$/, ANY, /^metadata\.annotations/],
  [["set image"], /^update$/, ANY, /\.image$/],
  [["set env"], /^update$/, ANY, /\.env\b/],
  [["set resources"], /^update$/, ANY, /\.resources\b/],
  [["rollout undo"], /^update$/, ANY, /^spec\.template/],
  [["rollout pause", "rollout resume"], /^update$/, ANY, /^spec\.paused/],
  [["debug"], /^update$/, /^Pod$/, /^spec\.ephemeralContainers/],
  [["cordon", "uncordon", "drain"], /^update$/, /^Node$/, /^spec\.unschedulable/],
  [["taint"], /^update$/, /^Node$/, /^spec\.taints/],
  [["drain"], /^evict$/, ANY],
];

export function guessSender(
  { does, kind, fields = [] }: ClusterRequest,
  parent: Invocation,
): Invocation {
  const verbs = SENDERS.filter(
    ([, deeds, kinds, paths]) =>
      deeds.test(does) && kinds.test(kind) && (!paths || fields.some((it) => paths.test(it))),
  ).flatMap(([verbs]) => verbs);
  // The rest of each is the object and where it is, in every spelling.
  const spellings = verbs.flatMap((verb) =>
    (parent.spellings ?? []).map(([, , ...rest]) => ["kubectl", ...verb.split(" "), ...rest]),
  );
  return { program: "kubectl", args: parent.args, parent, spellings, isGuess: true };
}
