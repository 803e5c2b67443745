// Copies of files that a command is about to delete or overwrite.
import { randomUUID } from "node:crypto";
import { constants, createReadStream, createWriteStream, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { sha256OfFile } from "@/lib/digest";
import { BelayError, messageOf } from "@/lib/errors";
import { freeBytes } from "./disk";

/** A stored format. The copy is named by its place in the list. */
export interface KeptFile {
  path: string;
  bytes: number;
  mode: number;
  uid: number;
  gid: number;
  modifiedMs: number;
  /** For a link, which has no copy. */
  target?: string;
}

/** A file up to this size is copied in one call, which cannot be interrupted. */
const ONE_CALL_BYTES = 8 * 2 ** 20;

/** Half of what is free, as Belay must still be able to record what it does. */
export async function spareBytes(folder: string): Promise<number> {
  return ((await freeBytes(folder)) ?? 0) / 2;
}

/** All of the files or none. Real copies, as a hard link would share a later write. */
export async function keepAside(
  folder: string,
  paths: string[],
  signal: AbortSignal,
): Promise<KeptFile[]> {
  const kept: KeptFile[] = [];
  try {
    await discardKept(folder);
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    let spare = await spareBytes(folder);
    for (const path of paths) {
      signal.throwIfAborted();
      const stats = await fs.lstat(path);
      const { size: bytes, mode, uid, gid, mtimeMs: modifiedMs } = stats;
      if (!stats.isFile() && !stats.isSymbolicLink())
        throw new Error(`${path} is not a plain file`);
      const target = stats.isSymbolicLink() ? await fs.readlink(path) : undefined;
      const copy = join(folder, String(kept.length));
      spare -= bytes;
      if (spare < 0) throw new Error("it would take over half of the free space");
      if (target === undefined) await copyAside(path, copy, bytes, signal);
      kept.push({ path, bytes, mode, uid, gid, modifiedMs, target });
    }
    return kept;
  } catch (cause) {
    await discardKept(folder).catch(() => undefined);
    if (signal.aborted) throw new BelayError("conflict", "The copy was stopped.");
    throw new BelayError(
      "unavailable",
      `The copy that was asked for could not be made (${messageOf(cause)}). ` +
        "Start again and approve it without a copy, or make room in the data folder.",
    );
  }
}

async function copyAside(
  path: string,
  copy: string,
  bytes: number,
  signal: AbortSignal,
): Promise<void> {
  if (bytes <= ONE_CALL_BYTES) return fs.copyFile(path, copy, constants.COPYFILE_FICLONE);
  // A clone is instant, where the file system has them. The end is fixed, as a log keeps growing.
  await fs
    .copyFile(path, copy, constants.COPYFILE_FICLONE_FORCE)
    .catch(() =>
      pipeline(
        createReadStream(path, { end: bytes - 1, highWaterMark: 2 ** 20 }),
        createWriteStream(copy, { mode: 0o600 }),
        { signal },
      ),
    );
}

/** Returns the paths that were left alone: written since `untouchedSince`, or out of reach. */
export async function putBack(
  folder: string,
  kept: KeptFile[],
  untouchedSince: Date,
): Promise<string[]> {
  const skipped: string[] = [];
  for (const [index, file] of kept.entries()) {
    const restored = await putOneBack(join(folder, String(index)), file, untouchedSince).catch(
      () => false,
    );
    if (!restored) skipped.push(file.path);
  }
  return skipped;
}

export function discardKept(folder: string): Promise<void> {
  return fs.rm(folder, { recursive: true, force: true });
}

/** Nothing is overwritten: what stands at the path may be the only copy of a file moved there. */
async function putOneBack(copy: string, file: KeptFile, untouchedSince: Date): Promise<boolean> {
  const { path } = file;
  const now = await fs.lstat(path).catch(() => null);
  if (now?.size === file.bytes && (await isSame(path, now, copy, file))) return true;
  if (now && (now.isDirectory() || now.ctimeMs > untouchedSince.getTime() + 1)) return false;
  if (!(await isRealPath(dirname(path)))) return false;

  const suffix = randomUUID().slice(0, 8);
  const draft = join(dirname(path), `.belay-${suffix}`);
  await fs.mkdir(dirname(path), { recursive: true });
  try {
    await recreate(draft, copy, file);
    if (now) await fs.rename(path, `${path}.before-restore-${suffix}`);
    await fs.rename(draft, path);
  } finally {
    await fs.rm(draft, { force: true });
  }
  return true;
}

/** The command never got to it, or an earlier restore has put it back. */
async function isSame(path: string, now: Stats, copy: string, file: KeptFile): Promise<boolean> {
  if (Math.abs(now.mtimeMs - file.modifiedMs) >= 1) return false;
  if (file.target !== undefined) return (await fs.readlink(path)) === file.target;
  return now.isFile() && (await sha256OfFile(path)) === (await sha256OfFile(copy));
}

async function recreate(path: string, copy: string, file: KeptFile): Promise<void> {
  if (file.target === undefined) await fs.copyFile(copy, path, constants.COPYFILE_EXCL);
  else await fs.symlink(file.target, path);
  // Only root can give a file to another user.
  await fs.lchown(path, file.uid, file.gid).catch(() => undefined);
  if (file.target === undefined) await fs.chmod(path, file.mode);
  await fs.lutimes(path, file.modifiedMs / 1000, file.modifiedMs / 1000);
}

/** False where a link has taken a folder's place, through which a file would land elsewhere. */
async function isRealPath(folder: string): Promise<boolean> {
  const exists = await fs.lstat(folder).catch(() => null);
  return exists ? (await fs.realpath(folder)) === folder : isRealPath(dirname(folder));
}
