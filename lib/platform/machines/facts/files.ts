import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync, type Stats } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { hasRawBytes, nameFromBytes, onDisk, systemCode } from "@/lib/base";
import { type Absence, below, type Entry, nameOf, parentOf, type Tree } from "@/lib/engine/shell";

/** Synchronous calls are several times faster, so they run in slices of this many. */
const SLICE = 2000;
/** A folder's own size grows with its names. Past this, reading them would keep others waiting. */
const LARGE_FOLDER_BYTES = 50_000;
/** What Node makes of bytes that are not UTF-8. Such a name cannot be looked up again. */
export const UNDECODABLE = "\ufffd";

/** Whether a name that Node decoded must be read again as bytes, which is slower. */
function needsBytes(name: string): boolean {
  return name.includes(UNDECODABLE) || hasRawBytes(name);
}

export async function statAll(paths: string[]): Promise<(Entry | Absence)[]> {
  const found: (Entry | Absence)[] = [];
  for (const path of paths) {
    const entry = entryAt(path);
    const respell = process.platform === "darwin" && typeof entry !== "string";
    found.push(respell ? { ...entry, path: spellingOnDisk(entry) } : entry);
    if (found.length % SLICE === 0) await yieldToOthers();
  }
  return found;
}

export async function namesIn(folder: string): Promise<string[] | Absence> {
  try {
    const path = onDisk(folder);
    const isLarge = statSync(path).size > LARGE_FOLDER_BYTES;
    const names = isLarge ? await readdir(path) : readdirSync(path);
    if (!names.some(needsBytes)) return names;
    return (await readdir(path, "buffer")).map(nameFromBytes);
  } catch (error) {
    return absence(error);
  }
}

export async function walkInProcess(root: string, maxEntries: number): Promise<Tree> {
  const tree: Tree = { entries: [] };
  const folders = [root];
  for (const folder of folders) {
    const names = await namesIn(folder);
    if (names === "hidden") tree.gap = "hidden";
    if (typeof names === "string") continue;
    for (const name of names) {
      if (tree.entries.length >= maxEntries) return { ...tree, gap: "limit" };
      const entry = entryAt(below(folder, name));
      if (entry === "hidden") tree.gap = "hidden";
      if (typeof entry === "string") continue;
      if (entry.type === "folder") folders.push(entry.path);
      if (tree.entries.push(entry) % SLICE === 0) await yieldToOthers();
    }
  }
  return tree;
}

export async function readText(path: string, maxBytes: number): Promise<string | undefined> {
  try {
    const found = await stat(onDisk(path));
    // The kernel's own files claim to be empty, and some never end.
    if (!found.isFile() || found.size > maxBytes || /^\/(proc|sys)\//.test(path)) return undefined;
    const text = await readFile(onDisk(path), "utf8");
    return text.includes("\0") || text.includes(UNDECODABLE) ? undefined : text;
  } catch {
    return undefined;
  }
}

function entryAt(path: string): Entry | Absence {
  try {
    const found = lstatSync(onDisk(path), { throwIfNoEntry: false });
    if (!found) return path.includes(UNDECODABLE) ? "hidden" : "missing";
    const type = typeOf(found);
    const { size: bytes, mtimeMs: modifiedMs, nlink: hardLinks, ino: inode } = found;
    const target =
      type === "link" ? nameFromBytes(readlinkSync(onDisk(path), "buffer")) : undefined;
    return { path, type, bytes, modifiedMs, hardLinks, inode, owner: found.uid, target };
  } catch (error) {
    return absence(error);
  }
}

function typeOf(found: Stats): Entry["type"] {
  if (found.isFile()) return "file";
  if (found.isDirectory()) return "folder";
  if (found.isSymbolicLink()) return "link";
  return found.isBlockDevice() || found.isCharacterDevice() ? "device" : "other";
}

function spellingOnDisk({ path, type }: Entry): string {
  try {
    if (type !== "link") return realpathSync.native(path);
    const names = readdirSync(parentOf(path));
    const wanted = nameOf(path);
    const name = names.includes(wanted)
      ? wanted
      : names.find((it) => it.toLowerCase() === wanted.toLowerCase());
    return below(parentOf(path), name ?? wanted);
  } catch {
    return path;
  }
}

export function absence(error: unknown): Absence {
  const code = systemCode(error) ?? "";
  return ["ENOENT", "ENOTDIR", "ENAMETOOLONG"].includes(code) ? "missing" : "hidden";
}
