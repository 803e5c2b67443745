// The files that an approval covers, and how far they may change before it no longer does.
import { z } from "zod";
import { each, formatBytes, inSlices, plural, type Steps } from "@/lib/base";
import type { AffectedFile } from "@/lib/engine/guard";
import { maskText } from "@/lib/engine/secrets";
import { isAtRisk } from "@/lib/operations/undo";
import { putList, type Tx } from "@/lib/platform/db";

const number = z.number();
/** A file as an approval stores it: its key, bytes, time of modification and inode. */
export const coveredSchema = z.tuple([z.string(), number, number, number.nullish()]);
export type Covered = z.output<typeof coveredSchema>;

/** Live logs grow, so each file may grow by this share, and all together by these bytes more. */
const GROWTH_SHARE = 0.25;
const GROWTH_BYTES = 1e6;

export function toCovered(file: AffectedFile): Covered {
  return [keyOf(file), file.bytes, file.modifiedMs, file.inode];
}

/** Returns the digest of the list. */
export async function storeCovered(db: Tx, affected: AffectedFile[]): Promise<string> {
  return putList(db, await inSlices(each(affected, toCovered)));
}

/** How the effect on files has outgrown what was shown, if it has. */
export function* findGrowth(
  covered: Covered[],
  affected: AffectedFile[],
): Steps<string | undefined> {
  const shown = new Map<string, Covered>();
  yield* each(covered, (it) => shown.set(it[0], it));
  const earlier = yield* each(affected, (file) => shown.get(keyOf(file)));
  const added = earlier.filter((it) => it === undefined);
  if (added.length > 0) return `it has come to affect ${plural(added.length, "more file")}`;

  const growth = { inAll: 0, pastShare: 0 };
  for (const [index, file] of affected.entries()) {
    const before = earlier[index];
    if (!isAtRisk(file) || !before) continue;
    const [, bytes, modifiedMs, inode] = before;
    // Inodes are reused, so a file that shrank or got older also counts as replaced.
    if (file.inode !== inode || file.bytes < bytes || file.modifiedMs < modifiedMs) {
      return `${maskText(file.path)} has been replaced or rewritten`;
    }
    growth.inAll += file.bytes - bytes;
    growth.pastShare += Math.max(0, file.bytes - bytes * (1 + GROWTH_SHARE));
  }
  if (growth.pastShare <= GROWTH_BYTES) return undefined;
  return `what it deletes or overwrites has grown by ${formatBytes(growth.inAll)}`;
}

function keyOf({ change, path }: AffectedFile): string {
  return `${change} ${path}`;
}
