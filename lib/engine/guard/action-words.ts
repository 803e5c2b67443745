// An action as a person reads it: what is done, to what, and where.
import { type EffectOf, targetsOf } from "@/lib/engine/shell";
import { type Case, firstAndMore } from "./concern";

/** "Deletes namespace shop in prod (context prod-eu)". Some tools say in the verb where they act. */
export function describeAction(action: EffectOf<"act">, { environments }: Case): string {
  const what = whatOf(action);
  const place = placeOf(action);
  const environment = environments.areNamed ? environments.ofEffect(action).sure.join(" and ") : "";
  if (!environment) return place ? `${what} ${place}` : what;
  return place
    ? `${what} in ${environment} (${place.replace(/^in /, "")})`
    : `${what} (${environment})`;
}

function whatOf({ verb, resource, names, things, by }: EffectOf<"act">): string {
  if (by?.destinations?.[0]?.kind === "remote") return verb;
  // The names of Kubernetes objects come with their kinds.
  const isNamed = resource === "object" && things && names.length > 0;
  return [verb, !isNamed && resource, firstAndMore(names)].filter(Boolean).join(" ");
}

function placeOf(action: EffectOf<"act">): string {
  const own = action.by?.destinations?.[0];
  if (own?.label) return `in ${own.label}`;
  // The last is the one that the client connects to.
  const database = targetsOf(action).findLast(({ kind }) => kind === "database")?.name;
  const isServer = own?.kind === "host" && own.part !== undefined;
  const words = [
    action.resource === "table" && database && `in database ${database}`,
    isServer && `on ${own.name ?? "an unknown server"}`,
  ];
  return words.filter(Boolean).join(" ");
}
