import { isWithin, parentOf } from "@/lib/engine/shell";
import { fixedPart, type Region } from "../region";
import type { Scene } from "../scene";

/** No disk records a file's other names, so finding them all would mean searching it all. */
const MAX_SEARCHED = 20_000;

/**
 * The hard links that lead into a region from the working folder, or from beside the region. A
 * write through one would change the file, however read-only its first name is.
 */
export async function findSecondNames(region: Region, { disk, start }: Scene): Promise<string[]> {
  const { files } = await region.files(MAX_SEARCHED);
  const shared = new Map(files.filter((it) => it.hardLinks > 1).map((it) => [it.inode, it]));
  if (shared.size === 0) return [];

  const mounts = await disk.mounts();
  const beside = parentOf(fixedPart(region.pattern));
  const names: string[] = [];
  for (const folder of start && !isWithin(beside, start) ? [start, beside] : [start ?? beside]) {
    for (const { path, inode, type } of (await disk.tree(folder, MAX_SEARCHED)).entries) {
      const file = type === "file" && shared.get(inode);
      if (file && !region.covers(path) && mounts.deviceOf(path) === mounts.deviceOf(file.path))
        names.push(path);
    }
  }
  return names;
}
