import { type Effect, isHarmless, type Trace } from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import type { Concern } from "./concern";

const CLIENTS = /(^|\/)(kubectl|oc|helm|flux|velero)$/;
const SWITCHES = /^(\S*\/)?(kubectx|kubectl[ -]ctx) /;
const UNEXPORTS = /^(export -\w*n|(declare|typeset) \+\w*x).* KUBECONFIG\b/;

/** On a host that pins a Kubernetes context, no permission carries a command to another. */
export function checkPinnedContext({ cluster, invocations }: Trace): Concern[] {
  if (cluster.pinned === undefined) return [];
  const pin = `This host pins the Kubernetes context ${cluster.pinned}`;
  const departures = new Set(cluster.departures);
  const lines = invocations
    .filter((it) => !it.elsewhere)
    .map((it) => [it.program, ...it.args].join(" "));
  if (lines.some((line) => SWITCHES.test(line))) departures.add("switches or edits a context");
  if (lines.some((line) => UNEXPORTS.test(line))) departures.add("changes KUBECONFIG");
  const concerns = [...departures].map((how): Concern => {
    const message = `${pin}, and the command ${how}. Leave that out, or use another host.`;
    return { code: "host_forbids", message, verdict: "deny" };
  });

  if (cluster.isPinMissing) {
    const message = `${pin}, which Belay cannot find in the kubeconfig that the command would read. Restore it, or have an admin change it in Settings.`;
    concerns.push({ code: "not_checked", message, verdict: "ask" });
  }
  const away = invocations.find((it) => it.elsewhere && CLIENTS.test(it.program));
  if (away) {
    const message = `${pin}, which does not hold for ${away.program} on another machine or in a container.`;
    concerns.push({ code: "not_checked", message, verdict: "ask" });
  }
  return concerns;
}

export function listClusterChanges({ cluster, effects }: Trace): Pick<Assessment, "cluster"> {
  const { changes } = cluster;
  if (changes.length === 0) return {};
  const callers = new Set(changes.map(({ by }) => by));
  const isAmong = (effect: Effect): boolean => effect.kind === "act" && callers.has(effect.by);
  const isAll = effects.every((it) => isHarmless(it) || isAmong(it));
  return { cluster: { changes: changes.map(({ change }) => change), isAll } };
}
