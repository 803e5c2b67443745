// Copies of files that a command is about to delete or overwrite.
import { constants } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { BelayError, messageOf } from "@/lib/errors";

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

/** All of the files or none. Real copies, as a hard link would share a later write. */
export async function keepAside(folder: string, paths: string[]): Promise<KeptFile[]> {
  const kept: KeptFile[] = [];
  try {
    await discardKept(folder);
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    for (const path of paths) {
      const stats = await fs.lstat(path);
      const { size: bytes, mode, uid, gid, mtimeMs: modifiedMs } = stats;
      if (!stats.isFile() && !stats.isSymbolicLink())
        throw new Error(`${path} is not a plain file`);
      const target = stats.isSymbolicLink() ? await fs.readlink(path) : undefined;
      const copy = join(folder, String(kept.length));
      if (target === undefined) await fs.copyFile(path, copy, constants.COPYFILE_FICLONE);
      kept.push({ path, bytes, mode, uid, gid, modifiedMs, target });
    }
    return kept;
  } catch (cause) {
    await discardKept(folder).catch(() => undefined);
    throw new BelayError(
      "unavailable",
      `The copy that was asked for could not be made (${messageOf(cause)}). ` +
        "Start again and approve it without a copy, or make room in the data folder.",
    );
  }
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

async function putOneBack(copy: string, file: KeptFile, untouchedSince: Date): Promise<boolean> {
  const { path, target } = file;
  const now = await fs.lstat(path).catch(() => null);
  const modified = new Date(file.modifiedMs);
  if (now?.size === file.bytes && Math.abs(now.mtimeMs - file.modifiedMs) < 1) return true;
  if (now && (now.isDirectory() || now.ctimeMs > untouchedSince.getTime() + 1)) return false;
  if (!(await isRealPath(dirname(path)))) return false;

  await fs.mkdir(dirname(path), { recursive: true });
  // In place where there is a file, as a service may still be writing to it.
  if (now && (target !== undefined || !now.isFile())) await fs.unlink(path);
  if (target === undefined) await fs.copyFile(copy, path);
  else await fs.symlink(target, path);
  // Only root can give a file to another user.
  await fs.lchown(path, file.uid, file.gid).catch(() => undefined);
  if (target === undefined) await fs.chmod(path, file.mode);
  await fs.lutimes(path, modified, modified);
  return true;
}

/** False where a link has taken a folder's place, through which a file would land elsewhere. */
async function isRealPath(folder: string): Promise<boolean> {
  const exists = await fs.lstat(folder).catch(() => null);
  return exists ? (await fs.realpath(folder)) === folder : isRealPath(dirname(folder));
}
