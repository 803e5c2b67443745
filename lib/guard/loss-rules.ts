// The statements that let files go, but only some: by age, by count or by size.
import type { Constraint } from "@/lib/rules/types";
import { LOSSES } from "@/lib/shell/effects";
import type { Entry } from "@/lib/shell/facts";
import { formatBytes, formatDuration, formatNumber, plural } from "@/lib/text/format";
import { filesOf } from "./changes";
import { doubt, firstAndMore, type Case, type Finding } from "./finding";
import { countedUnits, type Region } from "./region";

type Rule<Kind> = Extract<Constraint, { kind: Kind }>;

/** One constraint's view of the command. */
export interface Subject extends Case {
  region: Region;
  /** The constraint's path, as shown. */
  where: string;
}

export async function keepNewer(
  rule: Rule<"keep_newer">,
  subject: Subject,
): Promise<string | undefined> {
  const now = await subject.disk.facts.now();
  const young = lostFiles(subject).filter(({ modifiedMs }) => now - modifiedMs < rule.ageMs);
  if (young.length === 0) return undefined;
  const newestFirst = young.sort((a, b) => b.modifiedMs - a.modifiedMs);
  const names = firstAndMore(newestFirst.map(({ path }) => subject.show(path)));
  const age = formatDuration(rule.ageMs);
  return `Would lose ${names}; files in ${subject.where} younger than ${age} must stay.`;
}

export async function keepCount(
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

export function limit({ maxBytes }: Rule<"limit">, subject: Subject): string | undefined {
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
