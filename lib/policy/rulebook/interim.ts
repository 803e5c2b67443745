import { each, sha256, type Steps } from "@/lib/base";
import { type Difference, notImplied, type Source } from "@/lib/engine/rules";
import type { VersionedRules } from "./state";
import type { OpenVersion } from "./stored";

/** The rules in force plus the restrictions of a pending or rejected version, which apply at once. */
export function* withTightenings(
  current: VersionedRules,
  pending: OpenVersion,
  tightened: Difference[],
): Steps<VersionedRules> {
  if (tightened.length === 0) return current;

  const renamed = <Cited extends Pick<Source, "file">>(it: Cited): Cited => citedIn(pending, it);
  const those = (change: Difference["change"]): Difference["constraint"][] =>
    tightened.filter((it) => it.change === change).map(({ constraint }) => constraint);
  const withdrawn = those("removed");
  const stays = yield* each(current.constraints, (it) => notImplied([it], withdrawn).length > 0);
  const kept = current.constraints.filter((_, at) => stays[at]);
  return {
    ...current,
    constraints: [...kept, ...those("added").map(renamed)],
    version: sha256(`${current.version}\n${pending.digest}`),
    waiting: { versionId: pending.id, documents: pending.rules.documents.map(renamed) },
  };
}

/** Citations name the version, since a line number means something else in each. */
export function citedIn<Cited extends Pick<Source, "file">>(
  { number }: Pick<OpenVersion, "number">,
  it: Cited,
): Cited {
  return { ...it, file: `${it.file} (version ${number})` };
}
