// A folder that Belay cannot list may hold a link to anywhere. To doubt every change on the machine
// for that would end all permissions. But a service keeps its data under one account, wherever the
// data lies, so only what belongs to the folder's owner is in doubt.
import { type Disk, type Entry, parentOf } from "@/lib/engine/shell";

const ROOT_USER = 0;

/** Something that a command changes. `file` saves a look at the disk. */
export interface Touched {
  path: string;
  file?: Entry;
}

/** The first of the things that a link in one of the closed folders may lead to, with that folder. */
export async function firstInDoubt(
  disk: Disk,
  closed: string[],
  touched: Touched[],
): Promise<{ path: string; folder: string } | undefined> {
  const folders = new Map<number | undefined, string>();
  for (const path of closed) {
    const folder = await nearestSeen(disk, path);
    if (!folders.has(folder?.owner)) folders.set(folder?.owner, folder?.path ?? path);
  }
  for (const { path, file } of folders.size > 0 ? touched : []) {
    const seen = file ?? (await nearestSeen(disk, path));
    // Anyone adds files to root's folders, such as /tmp.
    const isNew = !file && seen?.path !== path;
    if (isNew && seen?.owner === ROOT_USER) continue;
    const folder = folders.get(seen?.owner) ?? folders.get(undefined);
    if (folder !== undefined) return { path, folder };
  }
  return undefined;
}

/** What is at the path, or else the nearest folder above it that can be seen. */
async function nearestSeen(disk: Disk, path: string): Promise<Entry | undefined> {
  const { node } = await disk.resolve(path, false);
  return node ?? (path === "/" ? undefined : nearestSeen(disk, parentOf(path)));
}
