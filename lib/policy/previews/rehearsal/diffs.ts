import { isUtf8 } from "node:buffer";
import type { Stats } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { z } from "zod";
import { onDisk } from "@/lib/base";
import { isSecretPath } from "@/lib/engine/shell";
import type { Difference } from "@/lib/platform/machines";
import { hunksOf } from "@/lib/policy/rulebook";

const MAX_FILES = 20;
const MAX_FILE_BYTES = 64_000;

export const fileDiff = z.object({
  path: z.string(),
  hunks: z.array(
    z.object({
      ...{ oldStart: z.int(), oldLines: z.int(), newStart: z.int(), newLines: z.int() },
      lines: z.array(z.string()),
    }),
  ),
});

/** For the small text files that were written. Those that existed come first. */
export async function findDiffs(
  differences: Difference[],
  show: (path: string) => string,
  mask: (text: string) => string,
  mayRead: (path: string) => Promise<boolean>,
): Promise<z.output<typeof fileDiff>[]> {
  const written = differences
    .filter(({ path, after }) => after && !after.isDirectory() && !isSecretPath(path))
    // A moved file would show as all new.
    .filter(({ after }) => !after?.movedFrom)
    .sort((a, b) => Number(!a.before) - Number(!b.before) || (a.path < b.path ? -1 : 1));
  const diffs = [];
  for (const { path, before, after } of written.slice(0, MAX_FILES)) {
    if (before && !(await mayRead(path))) continue;
    const [was, is] = [await textOf(path, before), await textOf(after?.copy ?? "", after)];
    const hunks = was === undefined || is === undefined ? [] : hunksOf(mask(was), mask(is));
    if (hunks.length > 0) diffs.push({ path: show(path), hunks });
  }
  return diffs;
}

/** Undefined for what is not short text. */
async function textOf(path: string, stats: Stats | undefined): Promise<string | undefined> {
  if (!stats) return "";
  if (stats.isSymbolicLink()) return `A link to ${await readlink(onDisk(path))}\n`;
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  const bytes = await readFile(onDisk(path)).catch(() => undefined);
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}
