// Holds the statements about paths against a command that runs through `ssh`. Belay cannot look at
// that disk, so a path counts as it is written.
import { type Constraint, isScoped } from "@/lib/engine/rules";
import {
  destinationsOf,
  type EffectOf,
  isWithin,
  ofKind,
  pathMatcher,
  unescapeGlob,
} from "@/lib/engine/shell";
import { breach, type Case, type Concern, doubt } from "./concern";
import { changesMeantBy, REMOVALS, restrictsChanges, VERBS } from "./path-rules";
import { fixedPart } from "./region";

const BANS = /^(protect|forbid_delete|forbid_write)$/;

/** This host's own statements. Only one that is held to a place is known to be about that machine. */
export function checkRemotePaths({ policy, effects }: Case): Concern[] {
  const changes = ofKind(effects, "act").filter((it) => it.away && hostOf(it) !== undefined);
  return (changes.length > 0 ? policy.constraints : []).flatMap((rule) =>
    changes.flatMap((it) => check(rule, it, Boolean(rule.in ?? rule.at))),
  );
}

/** The statements of the host that the command reaches, where Belay has that host too. */
export function checkOtherHosts({ policy, effects }: Case): Concern[] {
  return (policy.otherHosts ?? []).flatMap(({ names, constraints }) =>
    ofKind(effects, "act")
      .filter((it) => it.away && names.includes(hostOf(it) ?? ""))
      .flatMap((it) => constraints.flatMap((rule) => check(rule, it, !isScoped(rule)))),
  );
}

/** Null for a host that is not known, and undefined for a container or a pod. */
function hostOf({ by }: EffectOf<"act">): string | null | undefined {
  return destinationsOf(by).find(({ kind }) => kind === "host")?.name;
}

function check(rule: Constraint, action: EffectOf<"act">, holdsThere: boolean): Concern | [] {
  if (!action.away || !restrictsChanges(rule)) return [];
  const { change, path, where } = action.away;
  const kinds = changesMeantBy(rule);
  if (kinds && !kinds.includes(change)) return [];
  const isInside = pathMatcher(rule.path).test(path);
  if (!isInside && !isWithin(fixedPart(rule.path), fixedPart(path))) return [];

  const [deed, region] = [`${VERBS[change]} ${path} ${where}`, unescapeGlob(rule.path)];
  const takesAll = REMOVALS.includes(change) && isWithin(region, path);
  return holdsThere && BANS.test(rule.kind) && (isInside || takesAll)
    ? breach(rule, `Would ${deed}; the rule for ${region} forbids that.`)
    : doubt(rule, `Would ${deed}, where Belay cannot check the rule for ${region}.`);
}
