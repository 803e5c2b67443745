import type { Constraint } from "@/lib/rules/types";
import { LOSSES, ofKind, type Change } from "@/lib/shell/effects";
import type { Entry } from "@/lib/shell/facts";
import { unescapeGlob } from "@/lib/shell/glob";
import { isWithin } from "@/lib/shell/paths";
import { formatBytes, formatDuration, formatNumber, plural } from "@/lib/text/format";
import { filesOf } from "./changes";
import { breach, doubt, firstAndMore, type Case, type Finding } from "./finding";
import { countedUnits, Region } from "./region";

type Rule<Kind> = Extract<Constraint, { kind: Kind }>;

/** One constraint's view of the command. */
interface Subject extends Case {
  region: Region;
  /** The constraint's path, as shown. */
  where: string;
}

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

/** The statements about paths that the command's changes break, or that ask for a person. */
export async function checkPathRules(theCase: Case): Promise<Finding[]> {
  const { changes, effects } = theCase;
  if (changes.all.length + ofKind(effects, "sweep").length + ofKind(effects, "aim").length === 0)
    return [];

  const findings: Finding[] = [];
  for (const rule of theCase.policy.constraints) {
    if (!("path" in rule) || rule.kind === "allow_delete") continue;
    const region = await Region.of(theCase.disk, rule.path);
    const where = theCase.show(unescapeGlob(region.pattern));
    const result = await check(rule, {
      ...theCase,
      region,
      where,
    });
    if (typeof result === "string") findings.push(breach(rule, result));
    else if (result) findings.push(result);
  }
  return findings;
}

/** A message if the rule is broken, or a finding that waits for a person. */
async function check(
  rule: Exclude<Extract<Constraint, { path: string }>, Rule<"allow_delete">>,
  subject: Subject,
): Promise<string | Finding | undefined> {
  const { where } = subject;
  const confirm = (message?: string): Finding | undefined =>
    message === undefined ? undefined : { ...doubt(rule, message), factor: "confirm" };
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
    return `Would ${VERBS[first.change]} ${what}; ${why}.`;
  }
  const sweep = ofKind(effects, "sweep")
    .filter(counts)
    .find(({ path, reach }) => {
      return (
        region.covers(path) ||
        (reach === "all" && region.roots.some((it) => isWithin(it, path) && region.covers(it)))
      );
    });
  if (sweep) return `Would ${VERBS[sweep.change]} files in ${show(sweep.path)}; ${why}.`;
  // A write that would fail today still breaks the rule, as does any change to a place not yet made.
  const attempt = ofKind(effects, "aim").find((it) => {
    const isWrite = it.change === "append" || it.change === "overwrite";
    return counts(it) && region.covers(it.path) && (isWrite || region.roots.length === 0);
  });
  return attempt && `Tries to ${VERBS[attempt.change]} ${show(attempt.path)}; ${why}.`;
}

async function keepNewer(rule: Rule<"keep_newer">, subject: Subject): Promise<string | undefined> {
  const now = await subject.disk.facts.now();
  const young = lostFiles(subject).filter(({ modifiedMs }) => now - modifiedMs < rule.ageMs);
  if (young.length === 0) return undefined;
  const newestFirst = young.sort((a, b) => b.modifiedMs - a.modifiedMs);
  const names = firstAndMore(newestFirst.map(({ path }) => subject.show(path)));
  const age = formatDuration(rule.ageMs);
  return `Would lose ${names}; files in ${subject.where} younger than ${age} must stay.`;
}

async function keepCount(
  rule: Rule<"keep_count">,
  subject: Subject,
): Promise<string | Finding | undefined> {
  const { atLeast } = rule;
  const { region, where } = subject;
  const damaged = subject.changes.has("append")
    ? within(subject, filesOf(subject.changes.of(...LOSSES, "append")))
    : lostFiles(subject);
  if (damaged.length === 0) return undefined;
  const { files, complete } = await region.files();
  const units = countedUnits(region, files);
  const total = units.size;
  for (const { path } of damaged) units.delete(region.unitOf(path));
  if (units.size >= atLeast || (complete && units.size === total)) return undefined;

  const needed = `at least ${formatNumber(atLeast)} must stay`;
  if (!complete) return doubt(rule, `Belay cannot count all of ${where}, where ${needed}.`);
  return `Would leave ${formatNumber(units.size)} of ${plural(total, "file")} in ${where}; ${needed}.`;
}

function limit({ maxBytes }: Rule<"limit">, subject: Subject): string | undefined {
  const bytes = lostFiles(subject).reduce((sum, file) => sum + file.bytes, 0);
  if (bytes <= maxBytes) return undefined;
  const most = `one command may remove at most ${formatBytes(maxBytes)}`;
  return `Would remove ${formatBytes(bytes)} from ${subject.where}; ${most}.`;
}

function lostFiles(subject: Subject): Entry[] {
  return within(subject, subject.changes.lost());
}

function within({ region, changes }: Subject, files: Entry[]): Entry[] {
  if (region.covers(changes.extent)) return files;
  return region.mayMeet(changes.extent) ? files.filter(({ path }) => region.covers(path)) : [];
}
