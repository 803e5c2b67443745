import { opendirSync, readFileSync, type Dirent } from "node:fs";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { onDisk } from "@/lib/base";
import { below, type Links } from "@/lib/engine/shell";
import { absence, statAll, UNDECODABLE } from "./files";

/**
 * How far a search for links goes, in names. Opening a folder takes as long as reading many names.
 * It is a count and not a time, so that a busy machine gives the same verdict as an idle one.
 */
export const SEARCH = { names: 250_000, namesPerFolder: 25 };
/** One huge folder must leave something for those beside it. */
const MAX_NAMES_IN_FOLDER = 100_000;
const NAMES_BETWEEN_YIELDS = 20_000;

/** Goes level by level, as the links that move data to another disk lie near the top. */
export async function linksIn(root: string): Promise<Links> {
  const [folders, links, closed]: [string[], string[], string[]] = [[root], [], []];
  let [spent, yielded, isCut] = [0, 0, false];
  for (const folder of folders) {
    if (spent > SEARCH.names) {
      isCut = true;
      break;
    }
    const entries = entriesIn(folder);
    if (!entries) closed.push(folder);
    for (const entry of entries ?? []) {
      const isFolder = entry.isDirectory() && entry.name !== "lost+found";
      if (!isFolder && !entry.isSymbolicLink()) continue;
      if (entry.name.includes(UNDECODABLE)) closed.push(folder);
      else (isFolder ? folders : links).push(below(folder, entry.name));
    }
    isCut ||= entries?.length === MAX_NAMES_IN_FOLDER;
    spent += SEARCH.namesPerFolder + (entries?.length ?? 0);
    if (spent - yielded < NAMES_BETWEEN_YIELDS) continue;
    await yieldToOthers();
    yielded = spent;
  }
  const found = await statAll(links);
  return {
    links: found.filter((it) => typeof it !== "string"),
    closed: [...closed, ...links.filter((_, index) => found[index] === "hidden")],
    isCut,
  };
}

/** Other systems have no bind mounts. */
export async function mountTable(): Promise<string | undefined> {
  try {
    return process.platform === "linux" ? readFileSync("/proc/self/mountinfo", "utf8") : "";
  } catch {
    return undefined;
  }
}

/** A listing gives each name's type, so nothing has to be looked up. */
export function entriesIn(
  folder: string,
  most: number = MAX_NAMES_IN_FOLDER,
): Dirent[] | undefined {
  try {
    const listing = opendirSync(onDisk(folder), { bufferSize: 256 });
    try {
      const entries: Dirent[] = [];
      for (let entry; entries.length < most && (entry = listing.readSync());) entries.push(entry);
      return entries;
    } finally {
      listing.closeSync();
    }
  } catch (error) {
    return absence(error) === "missing" ? [] : undefined;
  }
}
