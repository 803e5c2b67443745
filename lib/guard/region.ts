import type { Entry } from "@/lib/shell/facts";
import type { Disk } from "@/lib/shell/files/disk";
import { expandGlob } from "@/lib/shell/files/expand-glob";
import { escapeGlob, hasGlob, pathMatcher, unescapeGlob } from "@/lib/shell/glob";
import { LIMITS } from "@/lib/shell/limits";
import { isWithin, parentOf } from "@/lib/shell/paths";

/** The part of the disk that a constraint's path covers, with links resolved. */
export class Region {
  private readonly base: string;
  /** Missing where the pattern is a plain path. */
  private readonly matcher?: RegExp;
  private readonly named: Set<string>;
  /** Whether a link that the pattern matches leads out of it. */
  private readonly strays: boolean;

  private constructor(
    private readonly disk: Disk,
    /** The pattern, with the part before its first glob resolved. */
    readonly pattern: string,
    /** The real paths that the pattern names today. */
    readonly roots: string[],
    /** The links on the way to them. */
    private readonly links: Set<string>,
    private readonly isComplete: boolean,
  ) {
    this.base = fixedPart(pattern);
    if (hasGlob(pattern)) this.matcher = pathMatcher(pattern);
    this.named = new Set(roots);
    this.strays = !roots.every((root) => this.spells(root));
  }

  static async of(disk: Disk, written: string): Promise<Region> {
    const segments = written.split("/");
    const firstGlob = segments.findIndex(hasGlob);
    const rest = firstGlob === -1 ? [] : segments.splice(firstGlob);
    const base = await disk.resolve(unescapeGlob(segments.join("/")) || "/", true);
    const pattern = [escapeGlob(base.path), ...rest].join("/").replace(/^\/\//, "/");

    const links = new Set(base.via);
    if (rest.length === 0 || rest.includes("**")) {
      return new Region(
        disk,
        pattern,
        base.node ? [base.path] : [],
        links,
        base.absence !== "hidden",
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
    return new Region(disk, pattern, [...roots], links, isSeen);
  }

  /** By the pattern alone. A permission must not reach through the links that it matches. */
  spells(path: string): boolean {
    return isWithin(path, this.base) && (this.matcher?.test(path) ?? true);
  }

  covers(path: string): boolean {
    return this.spells(path) || (this.strays && this.rootOf(path) !== undefined);
  }

  /** Whether the path is a link on the way to the region. */
  passesThrough(path: string): boolean {
    return this.links.size > 0 && this.links.has(path);
  }

  /** False if nothing in the folder can be in the region or on the way to it. */
  mayMeet(folder: string): boolean {
    const paths = [this.base, ...this.roots, ...this.links];
    return paths.some((path) => isWithin(path, folder) || isWithin(folder, path));
  }

  /** Whether a change to everything in the folder could reach into the region. */
  overlaps(folder: string): boolean {
    const { base } = this;
    if (this.covers(folder) || isWithin(base, folder)) return true;
    if (this.pattern.includes("**")) return isWithin(folder, base);
    return this.roots.some((root) => isWithin(root, folder));
  }

  /** What counts as one: each match of a glob, even a folder, or else each file. */
  unitOf(path: string): string {
    if (!this.matcher) return path;
    return this.rootOf(path) ?? this.matcher.exec(path)?.[0] ?? path;
  }

  /** The files and links in the region today. */
  async files(most: number = LIMITS.files.most): Promise<{ files: Entry[]; complete: boolean }> {
    const files: Entry[] = [];
    let complete = this.isComplete;
    let left = most;
    for (const root of this.roots) {
      const { node } = await this.disk.resolve(root, true);
      const tree = node?.type === "folder" ? await this.disk.tree(root, left) : undefined;
      const entries = tree?.entries ?? (node ? [node] : []);
      left -= entries.length;
      complete &&= !tree?.gap;
      for (const it of entries) if (it.type !== "folder" && this.covers(it.path)) files.push(it);
    }
    return { files, complete };
  }

  private rootOf(path: string): string | undefined {
    // With `**`, the only root is the folder that the search starts from.
    if (this.pattern.includes("**")) return undefined;
    for (let at = path; at !== "/"; at = parentOf(at)) if (this.named.has(at)) return at;
    return undefined;
  }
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
