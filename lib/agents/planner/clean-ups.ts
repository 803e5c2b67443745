// Clean-up commands that follow from a rule file's constraints.
import { posix } from "node:path";
import { DAY_MS, formatDuration, MINUTE_MS } from "@/lib/base";
import type { Constraint, Recipe } from "@/lib/engine/rules";
import { escapeGlob } from "@/lib/engine/shell";

export type CleanUp = Pick<Recipe, "title" | "command"> & { isDerived?: true };

export function deriveCleanUps(constraints: Constraint[], cwd: string): CleanUp[] {
  const kept = constraints.flatMap((it) =>
    it.kind === "keep_newer" || it.kind === "keep_count" ? [it.path] : [],
  );
  return constraints.flatMap((it) => {
    if (it.kind === "keep_newer") return deleteOlder(toWord(it.path, cwd), it.ageMs);
    if (it.kind === "keep_count") return deleteAllBut(toWord(it.path, cwd), it.atLeast);
    if (it.kind !== "allow_delete" || kept.includes(it.path)) return [];
    // Today's files may be in use, even where the rules would let them go.
    return deleteOlder(toWord(it.path, cwd), DAY_MS);
  });
}

function deleteOlder(path: string, ageMs: number): CleanUp {
  return {
    isDerived: true,
    title: `Delete files older than ${formatDuration(ageMs)} in ${path}`,
    // Minutes, because GNU and BSD round `-mtime` differently.
    command: `find ${path} -type f -mmin +${Math.ceil(ageMs / MINUTE_MS)} -delete`,
  };
}

function deleteAllBut(path: string, count: number): CleanUp {
  const files = /[*?[]/.test(posix.basename(path)) ? path : `${path}/*`;
  return {
    isDerived: true,
    title: `Delete all but the newest ${count} in ${posix.dirname(files)}`,
    command: `ls -1t ${files} | tail -n +${count + 1} | xargs rm --`,
  };
}

/** A shell word for a path pattern: relative where it can be, and with its globs still live. */
function toWord(pattern: string, cwd: string): string {
  const inside = `${escapeGlob(cwd).replace(/\/$/, "")}/`;
  const short = pattern.startsWith(inside) ? pattern.slice(inside.length) : pattern;
  return short
    .replace(/\\.|[^\p{L}\p{N}_/.,:@%+*?[\]-]/gu, (it) => (it.startsWith("\\") ? it : `\\${it}`))
    .replace(/^-/, "./-");
}
