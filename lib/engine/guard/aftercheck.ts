import { formatBytes, formatDuration, formatNumber, plural } from "@/lib/base";
import { type Constraint, isScoped } from "@/lib/engine/rules";
import { Disk, type Entry, type HostFacts, parentOf, unescapeGlob } from "@/lib/engine/shell";
import { searchForExits } from "./aliases/exits";
import type { Aftercheck } from "./assessment";
import { cite, firstAndMore, relativeTo } from "./concern";
import { countedUnits, Region } from "./region";
import { inEveryForm } from "./unicode-forms";

type Measurable = Extract<Constraint, { kind: "protect" | "keep_newer" | "keep_count" | "limit" }>;

interface Measurement {
  files: Entry[];
  /** How many count towards `at_least`. */
  units: number;
  complete: boolean;
}

/** What the rules covered before a command ran. Plain data. */
interface Baseline {
  takenMs: number;
  isPartial: boolean;
  measurements: (Measurement & { rule: Measurable })[];
}

const MAX_FILES_PER_RULE = 50_000;

export async function takeBaseline(constraints: Constraint[], facts: HostFacts): Promise<Baseline> {
  const disk = new Disk(facts.root ?? facts);
  const measurements: Baseline["measurements"] = [];
  // A disk that cannot be read shows in the measurements.
  const rules = await inEveryForm(constraints, disk).catch(() => constraints);
  const measurable = rules.filter(isMeasurable);
  // Whether one of the others holds here depends on the command.
  for (const rule of measurable.filter((it) => !isScoped(it))) {
    measurements.push({ rule, ...(await measure(rule, disk)) });
  }
  return { takenMs: await facts.now(), measurements, isPartial: measurable.some(isScoped) };
}

/** Measures what has been lost since the baseline. A file that merely changed is no breach. */
export async function findBreaches(baseline: Baseline, facts: HostFacts): Promise<Aftercheck> {
  const disk = new Disk(facts.root ?? facts);
  const found: Aftercheck = {
    breaches: [],
    complete: !baseline.isPartial,
    changed: [],
    measured: baseline.measurements.length,
  };
  for (const { rule, ...before } of baseline.measurements) {
    const after = await measure(rule, disk);
    const lost = await lostSince(before.files, after.files, disk.facts);
    const message = describeBreach(rule, before, after, lost.files, baseline.takenMs);
    if (message) found.breaches.push(cite(rule, message));
    const written = rule.kind === "protect" ? writtenSince(before.files, after.files) : [];
    if (written.length > 0) {
      const names = firstAndMore(written.map(({ path }) => relativeTo(parentOf(rule.file))(path)));
      found.changed.push(cite(rule, `Written while the command ran: ${names}.`));
    }
    found.complete &&= before.complete && after.complete && lost.complete;
  }
  return facts.outage?.() ? { ...found, complete: false } : found;
}

function isMeasurable(rule: Constraint): rule is Measurable {
  return ["protect", "keep_newer", "keep_count", "limit"].includes(rule.kind);
}

async function measure(rule: Measurable, disk: Disk): Promise<Measurement> {
  try {
    await searchForExits(disk, rule.path);
    const region = await Region.of(disk, rule.path);
    const { files, complete } = await region.files(MAX_FILES_PER_RULE);
    return { files, units: countedUnits(region, files).size, complete };
  } catch {
    return { files: [], units: 0, complete: false };
  }
}

function newestOf(files: Entry[], count: number): string[] {
  const filled = files.filter(({ type, bytes }) => type === "file" && bytes > 0);
  return filled
    .sort((a, b) => b.modifiedMs - a.modifiedMs)
    .slice(0, count)
    .map(({ path }) => path);
}

function identity({ inode, modifiedMs }: Entry): string {
  return `${inode} ${modifiedMs}`;
}

function writtenSince(before: Entry[], after: Entry[]): Entry[] {
  const known = new Set(before.map(identity));
  return after.filter((file) => !known.has(identity(file)));
}

/** Files that are gone or emptied. One that was only renamed, as by log rotation, is not lost. */
async function lostSince(
  before: Entry[],
  after: Entry[],
  facts: HostFacts,
): Promise<{ files: Entry[]; complete: boolean }> {
  const untouched = new Set(after.map(identity));
  const suspects = before.filter((file) => !untouched.has(identity(file)));
  const now = await facts.stat(suspects.map(({ path }) => path));
  const files = suspects.filter(({ bytes }, index) => {
    const entry = now[index];
    return entry === "missing" || (typeof entry === "object" && entry.bytes === 0 && bytes > 0);
  });
  return { files, complete: !now.includes("hidden") };
}

function describeBreach(
  rule: Measurable,
  before: Measurement,
  after: Measurement,
  lost: Entry[],
  takenMs: number,
): string | undefined {
  const show = relativeTo(parentOf(rule.file));
  const where = show(unescapeGlob(rule.path));
  const gone = (files: Entry[], why: string): string | undefined =>
    files.length === 0
      ? undefined
      : `Gone or emptied: ${firstAndMore(files.map(({ path }) => show(path)))}; ${why}.`;

  switch (rule.kind) {
    case "protect":
      return gone(lost, `${where} is protected`);
    case "keep_newer": {
      const young = lost.filter(({ modifiedMs }) => takenMs - modifiedMs < rule.ageMs);
      return gone(young, `files in ${where} younger than ${formatDuration(rule.ageMs)} must stay`);
    }
    case "keep_count": {
      const emptied =
        lost.length > 0 &&
        after.files.every(({ bytes }) => bytes === 0) &&
        before.files.some(({ bytes }) => bytes > 0);
      const newest = rule.newest ? newestOf(before.files, rule.atLeast) : [];
      const needed = `the newest ${formatNumber(rule.atLeast)} in ${where} must stay`;
      const breach = gone(
        lost.filter(({ path }) => newest.includes(path)),
        needed,
      );
      if (breach) return breach;
      const left = emptied ? 0 : after.units;
      if (!after.complete || left >= Math.min(rule.atLeast, before.units)) return undefined;
      return `${where} is down to ${plural(left, "file")}; at least ${formatNumber(rule.atLeast)} must stay.`;
    }
    case "limit": {
      const bytes = lost.reduce((sum, file) => sum + file.bytes, 0);
      if (bytes <= rule.maxBytes) return undefined;
      return `${formatBytes(bytes)} went from ${where}; one command may remove at most ${formatBytes(rule.maxBytes)}.`;
    }
  }
}
