// Turns the rules into what the kernel can hold: paths that are read-only, hidden or kept in place.
import { hasRawBytes } from "@/lib/base";
import { type Constraint, isRestriction, isUnsettled } from "@/lib/engine/rules";
import { type Disk, isWithin, parentOf } from "@/lib/engine/shell";
import { searchForExits } from "../aliases/exits";
import { Environments } from "../environments";
import { Region } from "../region";
import { type Scene, setScene, type Setting } from "../scene";
import { findSecondNames } from "./second-names";

/** A real path that exists now. Whatever is listed can be neither renamed nor removed. */
export interface Wall {
  path: string;
  access: "writable" | "read-only" | "hidden";
  isFolder: boolean;
}

/** What is to run inside the walls. */
export interface Occupant {
  /** It holds a program that Belay cannot read, so the walls are built with more care. */
  isBlind: boolean;
  /** The files that the guard has seen it change, and did not deny. */
  changes?: string[];
  /** The guard has seen where it moves or links files, which it could not do from one mount to another. */
  renames?: boolean;
}

type PathRule = Extract<Constraint, { path: string }>;

/** Each wall is a mount, and takes a part of a millisecond. Past this, whole folders are closed. */
const MAX_READ_ONLY = 200;
const ACCESS: Partial<Record<Constraint["kind"], Wall["access"]>> = {
  protect: "read-only",
  forbid_write: "read-only",
  forbid_read: "hidden",
};

/** Outermost first, which is the order in which to mount them. */
export async function planWalls(setting: Setting, occupant: Occupant): Promise<Wall[]> {
  // Only what the command's own user can reach can be mounted, or needs to be.
  const scene = await setScene({ ...setting, facts: { ...setting.facts, root: undefined } });
  const { disk, policy } = scene;
  const bounds = await scene.bounds();
  // A person has agreed to such a change, as to a `git pull` that brings a new rule file.
  const isAgreed = (place: string): boolean =>
    !occupant.isBlind && !!occupant.changes?.some((path) => isWithin(path, place));

  const hidden = [...bounds.dataPlaces];
  const closed = await underEveryName(disk, policy.ruleFiles);
  const excepted: { path: string; by: PathRule }[] = [];
  const regions = new Map<PathRule, Region>();
  for (const rule of await rulesThatHold(scene)) {
    const exits = await searchForExits(disk, rule.path);
    const region = await Region.of(disk, rule.path);
    const places = await underEveryName(disk, [
      ...(await placesOf(region)),
      ...[...exits.targets.keys()].filter((it) => region.covers(it)),
    ]);
    (ACCESS[rule.kind] === "hidden" ? hidden : closed).push(...places);
    if (occupant.isBlind) closed.push(...(await findSecondNames(region, scene)));
    regions.set(rule, region);
    for (const exception of rule.outside ?? []) {
      const spared = await placesOf(await Region.withoutAliases(disk, exception));
      excepted.push(...spared.map((path) => ({ path, by: rule })));
    }
  }

  const isOpen = ({ path, by }: (typeof excepted)[number]): boolean =>
    !bounds.dataPlaces.some((it) => isWithin(path, it)) &&
    [...regions].every(([rule, region]) => rule === by || !region.covers(path));
  const open = excepted.filter(isOpen).map(({ path }) => path);
  const readOnly = fewer(closed.filter((it) => !isAgreed(it)));
  const walls = new Map<string, Wall["access"]>([
    ...[...open, bounds.fence ?? []].flat().map((it) => [it, "writable"] as const),
    ...readOnly.filter((it) => !open.includes(it)).map((it) => [it, "read-only"] as const),
    ...hidden.map((it) => [it, "hidden"] as const),
  ]);
  return describe(await withParents(walls, occupant, disk), disk);
}

/** What a program that nobody has approved must not see: Belay's data, and whatever a rule on reading names. */
export async function findHidden({ policy, ...setting }: Setting): Promise<string[]> {
  const constraints = policy.constraints.flatMap((rule): Constraint | [] =>
    rule.kind === "forbid_read" || rule.kind === "confirm_read"
      ? { kind: "forbid_read", path: rule.path, file: rule.file, line: rule.line }
      : [],
  );
  const walls = await planWalls(
    { ...setting, policy: { ...policy, constraints } },
    { isBlind: false },
  );
  return walls.filter(({ access }) => access === "hidden").map(({ path }) => path);
}

/** The rules on paths that no wall stands for. A mount cannot let a file be written and yet not deleted. */
export async function rulesWithoutWalls(setting: Setting): Promise<Constraint[]> {
  const held = new Set<Constraint>(await rulesThatHold(await setScene(setting)));
  return setting.policy.constraints.filter(
    (rule) => "path" in rule && isRestriction(rule) && !isUnsettled(rule) && !held.has(rule),
  );
}

/** The kernel does not know which command runs, so a rule that depends on that is left to the guard. */
async function rulesThatHold({ policy, disk }: Scene): Promise<PathRule[]> {
  const environments = await Environments.of(policy, [], disk);
  return policy.constraints.filter((rule): rule is PathRule => {
    if (!ACCESS[rule.kind] || !("path" in rule)) return false;
    if (rule.using || rule.unlessWith || rule.unlessAfter) return false;
    if (rule.unlessIncident && policy.isInIncident) return false;
    const here = environments.ofEffect({ kind: "aim", change: "overwrite", path: rule.path });
    return environments.mayBeIn(rule, here) && environments.mayBeAt(rule, undefined);
  });
}

/** With `**`, a region's only root is the folder that the search starts from. */
async function placesOf(region: Region): Promise<string[]> {
  if (!region.pattern.includes("**")) return region.roots;
  const { files } = await region.files();
  return [...new Set(files.map(({ path }) => region.unitOf(path)))];
}

async function underEveryName(disk: Disk, paths: string[]): Promise<string[]> {
  const mounts = await disk.mounts();
  const names: string[] = [];
  for (const written of paths) {
    const { path, node } = await disk.resolve(written, true);
    if (node) names.push(path, ...mounts.mirrorsOf(path));
  }
  return names;
}

/** Errs towards closing more. A name that is not UTF-8 cannot be an argument, so its folder stands in. */
function fewer(paths: string[]): string[] {
  const distinct = [...new Set(paths)];
  if (distinct.some(hasRawBytes))
    return fewer(distinct.map((it) => (hasRawBytes(it) ? parentOf(it) : it)));
  if (distinct.length <= MAX_READ_ONLY) return distinct;
  const depthOf = (path: string): number => path.split("/").length;
  const deepest = distinct.reduce((most, it) => Math.max(most, depthOf(it)), 0);
  return fewer(distinct.map((it) => (depthOf(it) === deepest ? parentOf(it) : it)));
}

/** Moving a folder would take the walls in it along. A mount cannot be moved, so each becomes one. */
async function withParents(
  walls: Map<string, Wall["access"]>,
  { renames }: Occupant,
  disk: Disk,
): Promise<Map<string, Wall["access"]>> {
  const mounts = await disk.mounts();
  const all = new Map<string, Wall["access"]>();
  for (const [path, access] of walls) {
    const parents: string[] = [];
    let outer: Wall["access"] | undefined;
    for (let at = path; at !== "/" && !outer; outer = walls.get(at))
      parents.push((at = parentOf(at)));
    if (access !== "writable" && (outer === "hidden" || outer === access)) continue;
    all.set(path, access);
    if (renames || (outer && outer !== "writable")) continue;
    for (const it of parents) if (mounts.pointOf(it) !== it) all.set(it, "writable");
  }
  return all;
}

async function describe(walls: Map<string, Wall["access"]>, disk: Disk): Promise<Wall[]> {
  const described: Wall[] = [];
  for (const [path, access] of walls) {
    const { node } = await disk.resolve(path, true);
    if (node) described.push({ path, access, isFolder: node.type === "folder" });
  }
  return described.sort((a, b) => a.path.length - b.path.length);
}
