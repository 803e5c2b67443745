// Paths as rules write them: absolute, perhaps with globs, and covering everything below them.
import { hasGlob, isWithin, parentOf, pathMatcher, unescapeGlob } from "@/lib/engine/shell";

/** A test of whether everything that another pattern names lies in this one. */
export function coverOf(pattern: string): (inner: string) => boolean {
  const folder = unescapeGlob(pattern);
  const matcher = hasGlob(pattern) ? pathMatcher(pattern) : undefined;
  return (inner) =>
    inner === pattern ||
    (matcher?.test(unescapeGlob(inner)) ?? isWithin(unescapeGlob(inner), folder));
}

/** Finds the patterns that cover a path without trying them all. */
export class PathIndex {
  private readonly byFolder = new Map<string, [string, (inner: string) => boolean][]>();

  add(pattern: string): void {
    const entries = this.byFolder.get(fixedPartOf(pattern)) ?? [];
    if (entries.some(([known]) => known === pattern)) return;
    entries.push([pattern, coverOf(pattern)]);
    this.byFolder.set(fixedPartOf(pattern), entries);
  }

  /** Nearest first. A pattern covers itself. */
  covering(inner: string): string[] {
    const found: string[] = [];
    for (let folder = fixedPartOf(inner); ; folder = parentOf(folder)) {
      for (const [pattern, covers] of this.byFolder.get(folder) ?? []) {
        if (covers(inner)) found.push(pattern);
      }
      if (folder === "/") return found;
    }
  }
}

function fixedPartOf(pattern: string): string {
  const names = pattern.split("/");
  const firstGlob = names.findIndex(hasGlob);
  return names.slice(0, firstGlob === -1 ? undefined : firstGlob).join("/") || "/";
}
