// What an approval of a kubectl command holds it to.
import { plural, sha256 } from "@/lib/base";
import type { TouchedObject } from "./objects";
import type { ClusterPreview } from "./preview";
import { identify } from "./survey";

/** Past this, an approval holds only for exactly the same answer. */
export const MOST_MARKS = 2000;
const MARK_LENGTH = 16;

/**
 * One short digest for each object and for each of its fields that changes. They are made from masked
 * text, so no secret can be guessed from them.
 */
export function marksOf(objects: TouchedObject[]): string[] {
  const facts = objects
    .filter(({ isFleeting }) => !isFleeting)
    .flatMap((it) => [[identify(it)], ...(it.fields ?? []).map((field) => [identify(it), field])]);
  return facts.map((it) => sha256(JSON.stringify(it)).slice(0, MARK_LENGTH)).sort();
}

export function describeDrift(approved: ClusterPreview, now: ClusterPreview): string | undefined {
  if (now.gaps.length > approved.gaps.length)
    return "the objects that it touches can no longer be listed";
  const known = new Set(approved.marks);
  if (approved.marks && now.marks?.every((it) => known.has(it))) return undefined;
  if (now.gaps.length < approved.gaps.length)
    return "the objects that it touches can now be listed";

  const nameOf = ({ kind, namespace, name }: TouchedObject): string =>
    `${kind} ${namespace}/${name}`;
  const before = new Map(approved.objects.map((it) => [nameOf(it), it]));
  const isAllShown = approved.objects.length === approved.count;
  for (const object of now.objects) {
    const was = before.get(nameOf(object));
    const { kind, name, goesWith, isFleeting, fields = [] } = object;
    if (!was && goesWith && !isFleeting && isAllShown)
      return `${kind} ${name} would now be deleted too`;
    const shown = new Set(was?.fields?.map((it) => JSON.stringify(it)));
    const field = was && fields.find((it) => !shown.has(JSON.stringify(it)));
    if (field) return `it would now make another change to ${field.path} of ${kind} ${name}`;
  }
  if (now.count > approved.count)
    return `it now touches ${plural(now.count, "object")}, not ${approved.count}`;
  return "an object that it touches is no longer the same one";
}
