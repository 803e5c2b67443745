import { dirname, join } from "node:path";
import { groupBy } from "@/lib/base";
import { diskOf, type Found, type KeptFile, kindOf } from "./entry";
import type { OpenFiles } from "./files";
import { inWaves } from "./waves";

/** A file does not know its other names, so they take a search, which must end. */
const SEARCH_MS = 10_000;

/**
 * For kept files with a hard link that the command left alone, as in snapshots made by `cp -al`:
 * such a name, by identity. Looks outwards from the kept files, on their disk.
 */
export async function findOtherNames(
  machine: OpenFiles,
  files: KeptFile[],
): Promise<Map<string, string>> {
  const { width } = machine;
  const lookAt = (path: string): Promise<Found | undefined> =>
    machine.lookAt(path).catch(() => undefined);
  const found = new Map<string, string>();
  const wanted = new Set<string>();
  const folders = new Set<string>();
  await inWaves([...groupBy(files, (it) => it.identity)], width, async ([identity, names]) => {
    const [first] = names;
    if (!identity || !first || (first.hardLinks ?? 1) <= names.length) return;
    // Written in place, so its names are still one file.
    if ((await lookAt(first.path))?.identity === identity) return;
    wanted.add(identity);
    folders.add(dirname(first.path));
  });

  const disks = new Set([...wanted].map(diskOf));
  const deadline = Date.now() + SEARCH_MS;
  const isDone = (): boolean => found.size === wanted.size || Date.now() > deadline;
  const pathsIn = async (folder: string): Promise<string[]> => {
    const here = isDone() ? undefined : await lookAt(folder);
    if (isDone() || (here && !disks.has(diskOf(here.identity)))) return [];
    folders.add(dirname(folder));
    return (await machine.names(folder).catch(() => [])).map((name) => join(folder, name));
  };
  for (let searched = 0; searched < folders.size && !isDone();) {
    const ring = [...folders].slice(searched);
    searched = folders.size;
    await inWaves((await inWaves(ring, width, pathsIn)).flat(), width, async (path) => {
      const entry = isDone() ? undefined : await lookAt(path);
      if (entry && kindOf(entry) === "folder") folders.add(path);
      else if (entry && wanted.has(entry.identity)) found.set(entry.identity, path);
    });
  }
  return found;
}
