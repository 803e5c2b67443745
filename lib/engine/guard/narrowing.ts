// Smaller forms of a denied command. They are guesses: none is shown until the guard has checked it.
import { HOUR_MS, MINUTE_MS } from "@/lib/base";
import type { Constraint } from "@/lib/engine/rules";
import { parentOf, quoteIfNeeded, unescapeGlob } from "@/lib/engine/shell";
import type { AffectedFile } from "./assessment";
import type { Case } from "./concern";
import { countedUnits, Region } from "./region";
import { findSidecars } from "./sidecars";

type PathRule = Extract<Constraint, { path: string }>;
type Broken = PathRule & { region: Region };

const MAX_NAMED_FILES = 12;
const REMOVAL = /^((?:sudo )?)rm(?: +-\S+)* +([^;&|\n]+)$/;
const FIND_ACTION = / (?:-(?:delete|exec(?:dir)?|print0?)\b|\|)/;

/** The command with its pruning options raised to what the rules ask for. */
export function raisedRetention(command: string, broken: Constraint[]): string[] {
  const most = (amountOf: (rule: Constraint) => number | undefined): number =>
    Math.max(0, ...broken.map((rule) => amountOf(rule) ?? 0));
  const hours = Math.ceil(most((it) => ("ageMs" in it ? it.ageMs : 0)) / HOUR_MS);
  const count = most((it) => ("atLeast" in it ? it.atLeast : 0));

  const age = hours % 24 === 0 ? `${hours / 24}d` : `${hours}h`;
  let raised = command.trim();
  if (hours > 0) raised = withOption(raised, /(--vacuum-time|--keep-within)/, "--keep-within", age);
  if (count > 0) raised = withOption(raised, /(--vacuum-files|--keep-last)/, "--keep-last", count);
  return [raised];
}

/** `--keep-` options add up, so one more can only keep more. */
function withOption(command: string, names: RegExp, added: string, value: string | number): string {
  const option = new RegExp(`${names.source}([= ]+)("[^"]*"|'[^']*'|[\\w.]+)`, "g");
  if (command.search(option) !== -1) return command.replace(option, `$1$2${value}`);
  return command.includes(" --keep-") ? `${command} ${added} ${value}` : command;
}

/** Deletions that spare what the rules need, the closest to the command first. */
export async function narrowedDeletions(
  command: string,
  rules: Constraint[],
  affected: AffectedFile[],
  theCase: Case,
): Promise<string[]> {
  const broken: Broken[] = [];
  for (const rule of rules) {
    if ("path" in rule) broken.push({ ...rule, region: await Region.of(theCase.disk, rule.path) });
  }
  const spare = await mayGo(affected, broken, theCase);
  if (spare.length === 0) return [];

  const sudo = command.startsWith("sudo ") ? "sudo " : "";
  const names = spare.map(({ path }) => quoteIfNeeded(theCase.show(path)));
  return [
    ...withFindTests(command, broken, affected, theCase),
    ...allButNewest(command, broken),
    ...(names.length <= MAX_NAMED_FILES ? [`${sudo}rm -- ${names.join(" ")}`] : []),
  ];
}

function withFindTests(
  command: string,
  broken: Broken[],
  affected: AffectedFile[],
  { show }: Case,
): string[] {
  const search = command.replace(REMOVAL, "$1find $2 -delete");
  const [, root] = /^(?:sudo )?find +["']?(\S+)/.exec(search) ?? [];
  if (root === undefined) return [];
  // `-path` matches names as find prints them, which is as its root is written.
  const printed = (path: string): string =>
    root.startsWith("/") ? path : (/^\.(\/|$)/.test(root) ? "./" : "") + show(path);

  const ageMs = Math.max(0, ...broken.map((it) => (it.kind === "keep_newer" ? it.ageMs : 0)));
  // Minutes, because GNU and BSD round `-mtime` differently.
  const tests = ageMs > 0 ? [`-mmin +${Math.ceil(ageMs / MINUTE_MS)}`] : [];
  for (const { region } of broken.filter(({ kind }) => kind === "protect")) {
    const isFolder = affected.some(({ path }) => region.covers(parentOf(path)));
    tests.push(
      `! -path ${quoteIfNeeded(printed(unescapeGlob(region.pattern)) + (isFolder ? "/*" : ""))}`,
    );
  }
  if (tests.length === 0) return [];
  if (!search.includes(" -type f")) tests.unshift("-type f");
  return [search.replace(FIND_ACTION, (action) => ` ${tests.join(" ")}${action}`)];
}

function allButNewest(command: string, broken: Broken[]): string[] {
  const count = Math.max(0, ...broken.map((it) => (it.kind === "keep_count" ? it.atLeast : 0)));
  if (count === 0) return [];
  const tail = `tail -n +${count + 1}`;
  const [, sudo, operands] = REMOVAL.exec(command) ?? [];
  if (operands?.includes("*")) return [`ls -1td ${operands} | ${tail} | ${sudo}xargs rm --`];
  return [command.replace(/tail (-n ?)?\+\d+/, tail)];
}

/** The files that can go with every rule kept, oldest first. */
async function mayGo(
  affected: AffectedFile[],
  broken: Broken[],
  { disk }: Case,
): Promise<AffectedFile[]> {
  const now = await disk.facts.now();
  let files = affected.toSorted((a, b) => a.modifiedMs - b.modifiedMs);
  for (const rule of broken) {
    const covered = files.filter(({ path }) => rule.region.covers(path));
    const staying = new Set(await mustStay(rule, covered, now));
    files = files.filter((file) => !staying.has(file));
  }
  return files;
}

async function mustStay(rule: Broken, files: AffectedFile[], now: number): Promise<AffectedFile[]> {
  switch (rule.kind) {
    case "keep_newer":
      return files.filter(({ modifiedMs }) => now - modifiedMs < rule.ageMs);
    case "keep_count": {
      const { region, atLeast } = rule;
      const all = (await region.files()).files.sort((a, b) => b.modifiedMs - a.modifiedMs);
      const units = [...countedUnits(region, all)];
      const sidecars = new Set(findSidecars(units, units));
      const backups = units.filter((it) => !sidecars.has(it));
      const newest = new Set([...units.slice(0, atLeast), ...backups.slice(0, atLeast)]);
      return files.filter(({ path }) => newest.has(region.unitOf(path)));
    }
    case "limit": {
      let total = 0;
      return files.filter(({ bytes }) => (total += bytes) > rule.maxBytes);
    }
    default:
      return files;
  }
}
