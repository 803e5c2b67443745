import type { WalkContext } from "../context";
import { expandGlob, type Matches } from "../files/expand-glob";
import { absolute, treeWithinBudget } from "../files/locate";
import { escapeGlob } from "../glob";
import { below } from "../paths";
import { readsAs } from "./shell";

/** What a glob matches in the shell at this point. */
export async function matchInShell(pattern: string, at: WalkContext): Promise<Matches> {
  const { disk, scope } = at;
  const recursion = /(?<=^|\/)\*\*(\*?)\//.exec(pattern);
  if (recursion && readsAs(at, "zsh")) {
    const [start, rest] = [
      pattern.slice(0, recursion.index),
      pattern.slice(recursion.index + recursion[0].length),
    ];
    const found = await descend(start, rest, at);
    // `***/` follows links as well, and Belay does not.
    return { ...found, complete: found.complete && recursion[1] === "" };
  }
  // Versions of dash differ on whether `[^a]` is a negation, so either set may match.
  if (pattern.includes("[^") && readsAs(at, "dash")) {
    const either = pattern.replace(/\[\^\]?[^\]]*\]/g, "?");
    return { ...(await expandGlob(disk, either, scope.cwd, "hidden")), complete: false };
  }
  const matchesParent = /(^|\/)\\?\.\\?\.?[*?[]/.test(pattern) && readsAs(at, "dash");
  const dots = scope.options.has("dotglob") ? "shown" : matchesParent ? "with-parent" : "hidden";
  return expandGlob(disk, pattern, scope.cwd, dots);
}

/** Matches `rest` in the folders that `start` matches, and in all below them that are not hidden. */
async function descend(start: string, rest: string, at: WalkContext): Promise<Matches> {
  const tops = start === "" ? { paths: [""], complete: true } : await matchInShell(start, at);
  const paths = new Set<string>();
  let { complete } = tops;
  for (const top of tops.paths) {
    const place = await at.disk.resolve(absolute(at, top), true);
    const { entries, gap } = await treeWithinBudget(at, place.path);
    const skipped = below(place.path, "").length;
    const folders = entries
      .filter(({ type }) => type === "folder")
      .map(({ path }) => `${path.slice(skipped)}/`)
      .filter((path) => !/(^|\/)\./.test(path));
    complete &&= !gap && !place.unsure;
    for (const folder of ["", ...folders]) {
      const { budget } = at.trace;
      if (!budget.spend("files") || budget.passed.has("seconds"))
        return { paths: [...paths], complete: false };
      const found = await matchInShell(escapeGlob(top + folder) + rest, at);
      complete &&= found.complete;
      for (const path of found.paths) if (path !== "") paths.add(path);
    }
  }
  return { paths: [...paths].sort(), complete };
}
