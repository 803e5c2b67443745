import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { groupBy, nameFromBytes, onDisk } from "@/lib/base";
import { type KeptFile, kindOf, lookAt } from "./entry";

/** A file does not know its other names, so they take a search, which must end. */
const SEARCH_MS = 10_000;

/**
 * For kept files with a hard link that the command left alone, as in snapshots made by `cp -al`:
 * such a name, by identity. Looks outwards from the kept files, on their disk.
 */
export async function findOtherNames(files: KeptFile[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const wanted = new Set<string>();
  const folders = new Set<string>();
  for (const [identity, names] of groupBy(files, (it) => it.identity)) {
    const [first] = names;
    if (!identity || !first || (first.hardLinks ?? 1) <= names.length) continue;
    // Written in place, so its names are still one file.
    if ((await lookAt(first.path).catch(() => undefined))?.identity === identity) continue;
    wanted.add(identity);
    folders.add(dirname(first.path));
  }

  const disks = new Set([...wanted].map(diskOf));
  const deadline = Date.now() + SEARCH_MS;
  const isDone = (): boolean => found.size === wanted.size || Date.now() > deadline;
  for (const folder of folders) {
    if (isDone()) break;
    const here = await lookAt(folder).catch(() => undefined);
    if (here && !disks.has(diskOf(here.identity))) continue;
    for (const name of await readdir(onDisk(folder), "buffer").catch(() => [])) {
      if (isDone()) break;
      const entry = await lookAt(join(folder, nameFromBytes(name))).catch(() => undefined);
      if (entry && kindOf(entry) === "folder") folders.add(entry.path);
      else if (entry && wanted.has(entry.identity)) found.set(entry.identity, entry.path);
    }
    folders.add(dirname(folder));
  }
  return found;
}

function diskOf(identity: string): string {
  return identity.slice(0, identity.indexOf(":"));
}
