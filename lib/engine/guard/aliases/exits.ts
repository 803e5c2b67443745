// A link inside a restricted folder makes what it leads to a part of that folder. Nothing at the far
// end shows this, so the folder has to be searched.
import { posix } from "node:path";
import { type Disk, type Entry, isWithin, parentOf } from "@/lib/engine/shell";
import { type Exits, fixedPart, memoryOf, namesThrough, Region } from "../region";

/** What is here is not stored data. */
const SYSTEM = /^\/(dev|proc|sys)(\/|$)/;
/** A target whose meaning does not depend on other links: any `..` comes first. */
const PLAIN_TARGET = /^(\/|(\.\.\/)*)(?!(.*\/)?\.\.(\/|$))/;
const MAX_FOLDERS_BEHIND_LINKS = 1000;

/** Finds the links that lead out of a rule's path. From then on, its `Region` covers their targets. */
export async function searchForExits(disk: Disk, written: string): Promise<Exits> {
  const memory = memoryOf(disk);
  const known = memory.exits.get(written);
  if (known && (known.linksPassed ?? Infinity) >= disk.passedLinks.size) return known;
  if (memory.exits.delete(written)) memory.regions.delete(written);
  const region = await Region.of(disk, written);
  const exits: Exits = { targets: new Map(), links: new Set(), closed: [] };
  const folders: string[] = [];
  for (const root of region.roots) {
    if ((await disk.resolve(root, true)).node?.type === "folder") folders.push(root);
  }

  const base = fixedPart(region.pattern);
  if ((await disk.resolve(base, true)).absence === "hidden") exits.closed.push(base);
  const most = folders.length + MAX_FOLDERS_BEHIND_LINKS;
  let isPartial = false;
  for (const [index, folder] of folders.entries()) {
    const found = index < most ? await disk.facts.links?.(folder) : undefined;
    exits.closed = exits.closed.concat(found?.closed ?? []);
    isPartial ||= !found || found.isCut || found.closed.length > 0;
    // A link that the command itself goes through is known, however deep or hidden it lies.
    const passed = [...disk.passedLinks.values()].filter(({ path }) => isWithin(path, folder));
    const links = [...(found?.links ?? []), ...(isPartial ? passed : [])];
    const leaving = links.filter((link) => !staysWithin(link, region));
    await disk.prefetch(leaving.flatMap((link) => [link.path, targetAsWritten(link)]));

    for (const link of leaving) {
      const { path, node, via, absence } = await disk.resolve(link.path, true);
      // A link back up to a folder above the region would otherwise make everything a part of it.
      if (SYSTEM.test(path) || isWithin(base, path)) continue;
      if (absence === "hidden") exits.closed.push(path);
      const isInside = isWithin(link.path, base) || region.covers(link.path);
      const [name = link.path] = isInside ? [] : namesThrough(exits.targets, link.path);
      for (const passed of region.covers(name) ? via : []) exits.links.add(passed);
      if (region.covers(path)) continue;
      exits.targets.set(path, [...(exits.targets.get(path) ?? []), name]);
      if (node?.type === "folder" && !folders.some((it) => isWithin(path, it))) folders.push(path);
    }
  }
  if (isPartial) exits.linksPassed = disk.passedLinks.size;
  memory.exits.set(written, exits);
  if (exits.targets.size + exits.links.size > 0) memory.regions.delete(written);
  return exits;
}

/** Any link that such a target passes through is in the region too, and is looked at by itself. */
function staysWithin(link: Entry, region: Region): boolean {
  return PLAIN_TARGET.test(link.target ?? "") && region.covers(targetAsWritten(link));
}

function targetAsWritten({ path, target = "" }: Entry): string {
  return posix.resolve(parentOf(path), target);
}
