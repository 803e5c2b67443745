// The statements that let files go, but only some: by age, by count or by size.
import { formatBytes, formatDuration, formatNumber, plural } from "@/lib/base";
import type { Constraint } from "@/lib/engine/rules";
import { type Entry, LOSSES } from "@/lib/engine/shell";
import { filesOf } from "./changes";
import { type Case, type Concern, doubt, firstAndMore } from "./concern";
import { countedUnits, type Region } from "./region";
import { findSidecars } from "./sidecars";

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
): Promise<string | Concern | undefined> {
  const { atLeast } = rule;
  const { region, where } = subject;
  const damaged = subject.changes.has("append")
    ? within(subject, filesOf(subject.changes.of(...LOSSES, "append")))
    : lostFiles(subject);
  if (damaged.length === 0) return undefined;
  const { files, complete } = await region.files();
  const members = membersOf(region, files);
  const lostNames = new Set(damaged.map(({ path }) => region.unitOf(path)));
  const going = members.filter(({ path }) => lostNames.has(path));
  const staying = members.filter(({ path }) => !lostNames.has(path));
  const [newestLost] = going;
  if (complete && !newestLost) return undefined;

  const needed = `${rule.newest ? "the newest" : "at least"} ${formatNumber(atLeast)} must stay`;
  const cannotCount = doubt(rule, `Belay cannot count all of ${where}, where ${needed}.`);
  if (staying.length < atLeast) {
    const left = `${formatNumber(staying.length)} of ${plural(members.length, "file")}`;
    return complete ? `Would leave ${left} in ${where}; ${needed}.` : cannotCount;
  }
  const outlives = (it?: Member): boolean => !!it && it.modifiedMs < (newestLost?.modifiedMs ?? 0);
  const lost = subject.show(newestLost?.path ?? "");
  if (rule.newest && outlives(staying[atLeast - 1]))
    return complete ? `Would lose ${lost}; in ${where}, ${needed}.` : cannotCount;
  const sidecars = findSidecars(staying.map(pathOf), going.map(pathOf));
  if (staying.length - sidecars.length < atLeast) {
    const names = firstAndMore(sidecars.map((path) => subject.show(path)));
    return doubt(rule, `In ${where}, ${needed}. That holds only by counting ${names}.`);
  }
  const oldest = staying.at(-1);
  if (!oldest || !outlives(oldest)) return undefined;
  return doubt(rule, `Would lose ${lost} while the older ${subject.show(oldest.path)} stays.`);
}

/** One of the things that a count is of: a file, or a folder that a glob matches. */
type Member = Pick<Entry, "path" | "modifiedMs">;

function pathOf({ path }: Member): string {
  return path;
}

/** Newest first. A folder is as new as the newest file in it. */
function membersOf(region: Region, files: Entry[]): Member[] {
  const times = new Map([...countedUnits(region, files)].map((path) => [path, 0]));
  for (const { path, modifiedMs } of files) {
    const unit = region.unitOf(path);
    const time = times.get(unit);
    if (time !== undefined && time < modifiedMs) times.set(unit, modifiedMs);
  }
  const members = [...times].map(([path, modifiedMs]) => ({ path, modifiedMs }));
  return members.sort((a, b) => b.modifiedMs - a.modifiedMs);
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
