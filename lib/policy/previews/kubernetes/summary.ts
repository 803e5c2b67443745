// The objects of a preview, as the heading of a card names them.
import { formatList, groupBy, plural } from "@/lib/base";
import type { TouchedObject } from "./objects";

const KINDS_NAMED = 3;

/** "Deployment web in shop, and with it 1 ReplicaSet and 3 Pods". */
export function describeObjects(objects: TouchedObject[]): string {
  const direct = objects.filter(({ goesWith }) => !goesWith);
  const along = objects.filter(({ goesWith }) => goesWith);
  const namespaces = [...new Set(direct.flatMap(({ namespace }) => namespace ?? []))];
  const where = namespaces.length > 1 ? plural(namespaces.length, "namespace") : namespaces[0];
  const kinds = nameKinds(direct, true);
  const what = kinds.length > KINDS_NAMED ? plural(direct.length, "object") : formatList(kinds);
  const placed = where ? `${what} in ${where}` : what;
  if (along.length === 0) return placed;
  return `${placed}, and with ${direct.length > 1 ? "them" : "it"} ${describeAlong(along)}`;
}

/** The gravest kinds come first, so it is those that are named. */
function describeAlong(objects: TouchedObject[]): string {
  const kinds = nameKinds(objects, false);
  if (kinds.length <= KINDS_NAMED) return formatList(kinds);
  const others = [...groupBy(objects, ({ kind }) => kind).values()].slice(KINDS_NAMED - 1).flat();
  return formatList([...kinds.slice(0, KINDS_NAMED - 1), plural(others.length, "more object")]);
}

function nameKinds(objects: TouchedObject[], namesLoneOne: boolean): string[] {
  return [...groupBy(objects, ({ kind }) => kind)].map(([kind, group]) =>
    namesLoneOne && group.length === 1
      ? `${kind} ${group[0]?.name}`
      : plural(group.length, kind, pluralOf(kind)),
  );
}

function pluralOf(kind: string): string {
  if (kind.endsWith("s")) return kind.endsWith("ss") ? `${kind}es` : kind;
  return `${kind.replace(/(?<![aeiou])y$/, "ie")}s`;
}
