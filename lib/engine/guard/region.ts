import {
  type Disk,
  type Entry,
  escapeGlob,
  expandGlob,
  hasGlob,
  isWithin,
  LIMITS,
  Mounts,
  parentOf,
  pathMatcher,
  unescapeGlob,
} from "@/lib/engine/shell";

/** The links inside a region that lead out of it. */
export interface Exits {
  /** For each real path that they lead to, its names in the region. */
  targets: Map<string, string[]>;
  /** The links passed on the way there. */
  links: Set<string>;
  /** What could not be looked into, and may hold more. */
  closed: string[];
  /** Only if the search was partial: how many links had been passed on this disk by its end. */
  linksPassed?: number;
}

/** What one check has learnt of a disk, by each path as a rule writes it. */
interface Memory {
  exits: Map<string, Exits>;
  regions: Map<string, Region>;
}

const NO_MOUNTS = new Mounts("");
const memories = new WeakMap<Disk, Memory>();

export function memoryOf(disk: Disk): Memory {
  const memory = memories.get(disk) ?? { exits: new Map(), regions: new Map() };
  memories.set(disk, memory);
  return memory;
}

/**
 * The part of the disk that a constraint's path covers, under any name: with links resolved, through
 * bind mounts, and behind the links that lead out of it, once `searchForExits` has looked for those.
 */
export class Region {
  private readonly base: string;
  /** Missing where the pattern is a plain path. */
  private readonly matcher?: RegExp;
  private readonly named: Set<string>;
  /** Whether a link that the pattern matches leads out of it. */
  private readonly strays: boolean;
  /** Where bind mounts show some of it. */
  private readonly mirrors: string[];
  /** The mirrors, and the places that its links lead to. */
  private readonly outposts: string[];

  private constructor(
    private readonly disk: Disk,
    /** The pattern, with the part before its first glob resolved. */
    readonly pattern: string,
    /** The real paths that the pattern names today. */
    readonly roots: string[],
    /** The links on the way to them. */
    private readonly links: Set<string>,
    private readonly isComplete: boolean,
    private readonly mounts: Mounts,
    private readonly exits: Exits["targets"],
  ) {
    this.base = fixedPart(pattern);
    if (hasGlob(pattern)) this.matcher = pathMatcher(pattern);
    this.named = new Set(roots);
    this.strays = !roots.every((root) => this.spells(root));
    const places = [this.base, ...(this.strays ? roots : []), ...exits.keys()];
    this.mirrors = places.flatMap((it) => mounts.mirrorsOf(it));
    this.outposts = [...exits.keys(), ...this.mirrors];
    for (const link of [...links]) for (const name of mounts.otherNames(link)) links.add(name);
  }

  static async of(disk: Disk, written: string): Promise<Region> {
    const { exits, regions } = memoryOf(disk);
    const region =
      regions.get(written) ??
      (await Region.resolve(disk, written, await disk.mounts(), exits.get(written)));
    regions.set(written, region);
    return region;
  }

  /** For a permission, which covers no other names. */
  static withoutAliases(disk: Disk, written: string): Promise<Region> {
    return Region.resolve(disk, written, NO_MOUNTS);
  }

  private static async resolve(
    disk: Disk,
    written: string,
    mounts: Mounts,
    exits?: Exits,
  ): Promise<Region> {
    const segments = written.split("/");
    const firstGlob = segments.findIndex(hasGlob);
    const rest = firstGlob === -1 ? [] : segments.splice(firstGlob);
    const base = await disk.resolve(unescapeGlob(segments.join("/")) || "/", true);
    const pattern = [escapeGlob(base.path), ...rest].join("/").replace(/^\/\//, "/");

    const aliases = [mounts, exits?.targets ?? new Map<string, string[]>()] as const;
    const links = new Set([...base.via, ...(exits?.links ?? [])]);
    if (rest.length === 0 || rest.includes("**")) {
      return new Region(
        disk,
        pattern,
        base.node ? [base.path] : [],
        links,
        base.absence !== "hidden",
        ...aliases,
      );
    }
    const { paths, complete } = await expandGlob(disk, pattern, "/", "shown");
    await disk.prefetch(paths);
    const roots = new Set<string>();
    let isSeen = complete;
    for (const path of paths) {
      const place = await disk.resolve(path, true);
      if (place.node) roots.add(place.path);
      if (place.absence === "hidden") isSeen = false;
      for (const link of place.via) links.add(link);
    }
    return new Region(disk, pattern, [...roots], links, isSeen, ...aliases);
  }

  /** By the pattern alone. A permission must not reach through the links that it matches. */
  spells(path: string): boolean {
    return isWithin(path, this.base) && (this.matcher?.test(path) ?? true);
  }

  covers(path: string): boolean {
    return this.nameOf(path) !== undefined;
  }

  /** The name under which the region holds what is at the path, if it does. */
  nameOf(path: string): string | undefined {
    if (this.holds(path)) return path;
    if (this.outposts.length === 0) return undefined;
    const isMirrored = this.mirrors.some((it) => isWithin(path, it));
    const names = [path, ...(isMirrored ? this.mounts.otherNames(path) : [])];
    return [...names, ...names.flatMap((it) => namesThrough(this.exits, it))].find((it) =>
      this.holds(it),
    );
  }

  /** Whether the folder holds one of the things that the path names, or a place that is part of one. */
  liesWithin(folder: string): boolean {
    const isThere = (it: string): boolean => isWithin(it, folder) && this.covers(it);
    const mirrored =
      this.mirrors.length > 0 ? this.roots.flatMap((it) => this.mounts.otherNames(it)) : [];
    return [...this.roots, ...mirrored, ...this.outposts].some(isThere);
  }

  /** Whether the path is a link on the way to the region. */
  passesThrough(path: string): boolean {
    return this.links.size > 0 && this.links.has(path);
  }

  /** False if nothing in the folder can be in the region or on the way to it. */
  mayMeet(folder: string): boolean {
    const paths = [this.base, ...this.roots, ...this.links, ...this.outposts];
    return paths.some((path) => isWithin(path, folder) || isWithin(folder, path));
  }

  /** Whether a change to everything in the folder could reach into the region. */
  overlaps(folder: string): boolean {
    const { base } = this;
    if (this.covers(folder) || isWithin(base, folder)) return true;
    const meets = (it: string): boolean => isWithin(it, folder) || isWithin(folder, it);
    if (this.pattern.includes("**")) return [base, ...this.outposts].some(meets);
    return this.liesWithin(folder);
  }

  /** What counts as one: each match of a glob, even a folder, or else each file. */
  unitOf(path: string): string {
    const name = this.outposts.length > 0 ? (this.nameOf(path) ?? path) : path;
    if (!this.matcher) return name;
    return this.rootOf(name) ?? this.matcher.exec(name)?.[0] ?? name;
  }

  /** The files and links in the region today. */
  async files(most: number = LIMITS.files.most): Promise<{ files: Entry[]; complete: boolean }> {
    const files: Entry[] = [];
    let complete = this.isComplete;
    let left = most;
    // One link may lead into the folder that another leads to.
    const targets = [...this.exits.keys()].filter(
      (it) => namesThrough(this.exits, parentOf(it)).length === 0,
    );
    for (const root of [...this.roots, ...targets]) {
      const { node } = await this.disk.resolve(root, true);
      const tree = node?.type === "folder" ? await this.disk.tree(root, left) : undefined;
      const entries = tree?.entries ?? (node ? [node] : []);
      left -= entries.length;
      complete &&= !tree?.gap;
      for (const it of entries) if (it.type !== "folder" && this.covers(it.path)) files.push(it);
    }
    return { files, complete };
  }

  private holds(path: string): boolean {
    return this.spells(path) || (this.strays && this.rootOf(path) !== undefined);
  }

  private rootOf(path: string): string | undefined {
    // With `**`, the only root is the folder that the search starts from.
    if (this.pattern.includes("**")) return undefined;
    for (let at = path; at !== "/"; at = parentOf(at)) if (this.named.has(at)) return at;
    return undefined;
  }
}

/** The names that a path has by way of links that lead to it, or to a folder above it. */
export function namesThrough(targets: Exits["targets"], path: string): string[] {
  const names: string[] = [];
  for (let at = path; targets.size > 0 && at !== "/"; at = parentOf(at)) {
    for (const link of targets.get(at) ?? []) names.push(link + path.slice(at.length));
  }
  return names;
}

/** The path up to a pattern's first glob. */
export function fixedPart(pattern: string): string {
  const segments = pattern.split("/");
  const firstGlob = segments.findIndex(hasGlob);
  return unescapeGlob(segments.slice(0, firstGlob === -1 ? undefined : firstGlob).join("/")) || "/";
}

/** The units that are worth keeping. An empty file is no backup, unless all of them are empty. */
export function countedUnits(region: Region, files: Entry[]): Set<string> {
  const real = files.filter(({ type }) => type === "file");
  const filled = real.filter(({ bytes }) => bytes > 0);
  return new Set((filled.length > 0 ? filled : real).map(({ path }) => region.unitOf(path)));
}
