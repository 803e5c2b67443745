import type { Constraint } from "@/lib/engine/rules";
import { type Change, ofKind, unescapeGlob } from "@/lib/engine/shell";
import { breach, type Case, doubt, type Concern, firstAndMore, gather } from "./concern";
import { keepCount, keepNewer, limit, type Subject } from "./loss-rules";
import { Region } from "./region";

type Rule<Kind> = Extract<Constraint, { kind: Kind }>;

type ChangeRule = Exclude<
  Extract<Constraint, { path: string }>,
  Rule<`allow_${string}` | `${string}_read`>
>;

export const VERBS: Record<Change, string> = {
  create: "create",
  append: "write to",
  overwrite: "overwrite",
  delete: "delete",
  move: "move",
  convert: "replace",
  permissions: "change the permissions of",
};

export const REMOVALS: Change[] = ["delete", "move"];
export const WRITES: Change[] = ["create", "append", "overwrite", "convert"];

/**
 * The statements about paths that the command's changes break, or that ask for a person.
 * `sparesListing` leaves out those that take one, for a pass that only looks for a quick denial.
 */
export async function checkPathRules(theCase: Case, sparesListing: boolean): Promise<Concern[]> {
  const { changes, effects } = theCase;
  if (changes.all.length + ofKind(effects, "sweep").length + ofKind(effects, "aim").length === 0)
    return [];

  return gather(
    theCase.policy.constraints.map((rule) => async () => {
      if (!restrictsChanges(rule)) return [];
      if (sparesListing && rule.kind === "keep_count") return [];
      const region = await Region.of(theCase.disk, rule.path);
      const where = theCase.show(unescapeGlob(region.pattern));
      const result = await check(rule, { ...theCase, region, where });
      return [typeof result === "string" ? breach(rule, result) : (result ?? [])].flat();
    }),
  );
}

/** The changes that a statement is about. Undefined if it is about any. */
export function changesMeantBy({ kind }: Constraint): Change[] | undefined {
  if (kind.endsWith("_delete")) return REMOVALS;
  return kind === "forbid_write" ? WRITES : undefined;
}

export function restrictsChanges(rule: Constraint): rule is ChangeRule {
  return "path" in rule && !/^allow_|_read$/.test(rule.kind);
}

/** A message if the rule is broken, or a concern that waits for a person. */
async function check(rule: ChangeRule, subject: Subject): Promise<string | Concern | undefined> {
  const { where } = subject;
  const confirm = (message?: string): Concern | undefined =>
    message === undefined ? undefined : { ...doubt(rule, message), code: "rule_asks_person" };
  switch (rule.kind) {
    case "protect":
      return firstChange(subject, `${where} is protected`);
    case "forbid_delete":
      return firstChange(subject, `nothing in ${where} may be removed`, REMOVALS);
    case "forbid_write":
      return firstChange(subject, `nothing in ${where} may be written to`, WRITES);
    case "confirm_delete":
      return confirm(
        firstChange(subject, `removing anything in ${where} needs a person`, REMOVALS),
      );
    case "confirm_change":
      return confirm(firstChange(subject, `changing ${where} needs a person`));
    case "keep_newer":
      return keepNewer(rule, subject);
    case "keep_count":
      return keepCount(rule, subject);
    case "limit":
      return limit(rule, subject);
  }
}

/** Describes what the command changes in the region, in any way or in one of `kinds`. */
function firstChange(subject: Subject, why: string, kinds?: Change[]): string | undefined {
  const { region, changes, effects, show } = subject;
  const counts = ({ change }: { change: Change }): boolean => kinds?.includes(change) ?? true;
  const near = region.mayMeet(changes.extent) ? changes.all.filter(counts) : [];
  const hits = near.filter(({ path }) => region.covers(path) || region.passesThrough(path));
  const files = hits.filter(({ folder }) => !folder);
  const [first] = files.length > 0 ? files : hits;
  if (first) {
    const named = (files.length > 0 ? files : hits).filter(({ change }) => change === first.change);
    const what = firstAndMore(named.map(({ path }) => show(path)));
    const name = region.nameOf(first.path) ?? first.path;
    const alias = name === first.path ? "" : ` ${show(first.path)} is the same as ${show(name)}.`;
    return `Would ${VERBS[first.change]} ${what}; ${why}.${alias}`;
  }
  const sweep = ofKind(effects, "sweep")
    .filter(counts)
    .find(({ path, reach }) => {
      return region.covers(path) || (reach === "all" && region.liesWithin(path));
    });
  if (sweep) return `Would ${VERBS[sweep.change]} files in ${show(sweep.path)}; ${why}.`;
  // A write that would fail today still breaks the rule, as does any change to a place not yet made.
  const attempt = ofKind(effects, "aim").find((it) => {
    const isWrite = it.change === "append" || it.change === "overwrite";
    return counts(it) && region.covers(it.path) && (isWrite || region.roots.length === 0);
  });
  return attempt && `Tries to ${VERBS[attempt.change]} ${show(attempt.path)}; ${why}.`;
}
