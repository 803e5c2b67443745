// Tries each kubectl call of a command, and gathers all that they would touch.
import type { Foreseen } from "@/lib/engine/guard";
import type { DryRun } from "@/lib/engine/shell";
import type { Kubectl } from "@/lib/platform/machines";
import { findCascade } from "./cascade";
import { tryOnServer } from "./dry-run";
import { actionOn } from "./foreseen";
import { openInventory } from "./inventory";
import { flagOf, type TouchedObject } from "./objects";

export const MOST_CALLS = 10;
const GRAVEST_FIRST: TouchedObject["change"][] = ["delete", "evict", "change", "create"];
/** Of what goes along, these cannot be made again from a manifest. */
const HOLDS_DATA = /^(PersistentVolume(Claim)?|Secret)$/;
/** These seldom own anything, and those who may delete them often may not list every kind. */
const SELDOM_OWNS = /^(Pod|ConfigMap|Secret|Service|ServiceAccount|Ingress|NetworkPolicy)$/;

export interface Survey {
  /** Gravest first. */
  objects: TouchedObject[];
  gaps: string[];
  notes: string[];
  foreseen: Foreseen[];
}

export async function survey(
  kubectl: Kubectl,
  calls: { dryRun: DryRun; call?: string }[],
  mask: (text: string) => string,
): Promise<Survey> {
  const all: Survey = { objects: [], gaps: [], notes: [], foreseen: [] };
  for (const [index, { dryRun, call }] of calls.slice(0, MOST_CALLS).entries()) {
    const newNamespaces = all.objects
      .filter(({ kind, change }) => kind === "Namespace" && change === "create")
      .map(({ name }) => name);
    const tried = await tryOnServer({ kubectl, mask, newNamespaces }, dryRun);
    const along = await surveyCascade(kubectl, dryRun, tried.objects);
    const objects = [...tried.objects, ...along.objects];
    const gaps = [...along.gaps];
    if (tried.error) gaps.unshift(`The dry run of kubectl ${dryRun.verb} failed: ${tried.error}.`);
    else if (index > 0 && objects.length === 0)
      gaps.push(`kubectl ${dryRun.verb} finds nothing now, but may after the calls before it.`);

    all.objects = all.objects.concat(objects);
    all.gaps.push(...gaps);
    all.notes.push(...(tried.notes ?? []), ...along.notes);
    if (dryRun.verb === "taint" && dryRun.operands.some((it) => it.endsWith(":NoExecute")))
      all.notes.push("The pods that the taint evicts are not listed.");
    const actions = objects.map((it) => actionOn(it, dryRun));
    if (call) all.foreseen.push({ call, actions, isWhole: gaps.length === 0 });
  }
  if (calls.length > MOST_CALLS) all.gaps.push(`Only the first ${MOST_CALLS} calls were tried.`);
  if (calls.length > 1)
    all.notes.push("Each call was tried without the changes of those before it.");
  return { ...all, objects: inOrder(all.objects), notes: [...new Set(all.notes)] };
}

async function surveyCascade(
  kubectl: Kubectl,
  call: DryRun,
  touched: TouchedObject[],
): Promise<Omit<Survey, "foreseen">> {
  const deleted = touched.filter(({ change }) => change === "delete");
  const orphans = /^(orphan|false|f|0)$/i.test(flagOf(call, "cascade") ?? "");
  const { objects, error } = await findCascade(openInventory(kubectl), deleted, orphans);
  const notes = orphans ? ["What these own is left behind, without an owner."] : [];
  if (!error) return { objects, gaps: [], notes };
  const why = `Not all that goes with the deleted objects could be listed: ${error}.`;
  return deleted.every(({ kind }) => SELDOM_OWNS.test(kind))
    ? { objects, gaps: [], notes: [...notes, why] }
    : { objects, gaps: [why], notes };
}

/** An object that several calls touch in the same way is listed once, with the fields of all. */
function inOrder(objects: TouchedObject[]): TouchedObject[] {
  const merged = new Map<string, TouchedObject>();
  for (const object of objects) {
    const known = merged.get(identify(object));
    const fields = known?.fields ? [...known.fields, ...(object.fields ?? [])] : object.fields;
    merged.set(identify(object), { ...(known && !known.goesWith ? known : object), fields });
  }
  const rank = ({ change, goesWith, kind, isFleeting }: TouchedObject): number => {
    const along = HOLDS_DATA.test(kind) ? 1 : isFleeting ? 3 : 2;
    return GRAVEST_FIRST.indexOf(change) * 4 + (goesWith ? along : 0);
  };
  return [...merged]
    .sort(([a, one], [b, other]) => rank(one) - rank(other) || (a < b ? -1 : 1))
    .map(([, object]) => object);
}

export function identify({ change, kind, namespace, name, uid }: TouchedObject): string {
  return [change, kind, namespace, name, uid].join(" ");
}
