// Reads what a program left in its overlays, as changes to the real files beneath.
import { lstatSync, opendirSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { groupBy, nameFromBytes, onDisk, type Steps } from "@/lib/base";
import { below, type Change } from "@/lib/engine/shell";
import { startsWith } from "./contents";

export interface Overlay {
  /** The real folder. */
  path: string;
  /** Holds what was written, and a mark for each thing that was deleted. */
  upper: string;
  /** The folder as the program last saw it. */
  merged: string;
  /** What `upper` itself was like at the start. */
  top: Stats;
}

export interface Difference {
  path: string;
  changes: Change[];
  /** Missing for what is new. Where a folder took a file's place, each is a difference of its own. */
  before?: Stats;
  /** Missing for what is gone. */
  after?: Stats & { copy: string; movedFrom?: string };
  /** It is still the same file, as its other names and any mount of it would show. */
  isInPlace?: boolean;
}

/** Each folder comes before what is in it. Stops once there are over `most`. */
export function* findDifferences(
  overlays: Overlay[],
  replacedNames: Set<string>,
  most: number,
): Steps<Difference[]> {
  const found: Difference[] = [];

  function* removed(path: string): Steps<void> {
    const before = lookAt(path);
    if (!before || found.push({ path, changes: ["delete"], before }) > most) return;
    yield;
    for (const name of before.isDirectory() ? namesIn(path) : []) yield* removed(below(path, name));
  }

  /** `merged` is missing for a folder that is new. */
  function* compareFolder(folder: string, upper: string, merged?: string): Steps<void> {
    const names = namesIn(upper);
    for (const name of merged ? vanished(folder, merged, new Set(names)) : [])
      yield* removed(below(folder, name));
    for (const name of names) {
      if (found.length > most) return;
      yield;
      const [path, copy] = [below(folder, name), below(upper, name)];
      const after = Object.assign(lstatSync(onDisk(copy)), { copy });
      const isDeleted = after.isCharacterDevice() && after.rdev === 0;
      const old = merged ? lookAt(path) : undefined;
      const before = !isDeleted && old?.isDirectory() === after.isDirectory() ? old : undefined;
      if (old && !before) yield* removed(path);
      if (isDeleted) continue;

      const isInPlace = after.isDirectory() || !replacedNames.has(name);
      const changes = before ? yield* compare(path, before, after, isInPlace) : ["create" as const];
      if (changes.length > 0) found.push({ path, changes, before, after, isInPlace });
      if (after.isDirectory())
        yield* compareFolder(path, copy, before && merged && below(merged, name));
    }
  }

  for (const { path, upper, merged, top } of overlays) {
    const after = Object.assign(lstatSync(upper), { copy: upper });
    if (!hasSameRights(top, after))
      found.push({ path, changes: ["permissions"], before: lookAt(path), after, isInPlace: true });
    if (namesIn(upper).length > 0) yield* compareFolder(path, upper, merged);
  }
  yield* nameMoves(found);
  return found;
}

/** A folder that was removed and made again has no marks. It hides all that the real one holds. */
function vanished(folder: string, merged: string, written: Set<string>): string[] {
  const listing = opendirSync(onDisk(folder), { encoding: "buffer" as BufferEncoding });
  try {
    for (let entry; (entry = listing.readSync());) {
      const name = nameFromBytes(Buffer.from(entry.name));
      if (written.has(name) || !lookAt(below(folder, name))) continue;
      // One name tells, which matters in a folder of very many.
      return lookAt(below(merged, name)) ? [] : namesIn(folder).filter((it) => !written.has(it));
    }
    return [];
  } finally {
    listing.closeSync();
  }
}

/** Merely opening a file for writing puts a copy in the overlay, so contents decide. */
function* compare(
  path: string,
  before: Stats,
  after: NonNullable<Difference["after"]>,
  isInPlace: boolean,
): Steps<Change[]> {
  const rights: Change[] = hasSameRights(before, after) ? [] : ["permissions"];
  if (after.isDirectory()) return rights;
  const isKept = yield* holdsAllOf(path, before, after);
  if (isKept && after.size === before.size && after.mtimeMs === before.mtimeMs) return rights;
  return [isKept && isInPlace ? "append" : "overwrite", ...(isInPlace ? rights : [])];
}

function* holdsAllOf(
  path: string,
  before: Stats,
  after: NonNullable<Difference["after"]>,
): Steps<boolean> {
  if (before.isSymbolicLink() && after.isSymbolicLink())
    return readlinkSync(onDisk(path), "buffer").equals(readlinkSync(onDisk(after.copy), "buffer"));
  if (!before.isFile() || !after.isFile() || after.size < before.size) return false;
  return yield* startsWith(after.copy, path, before.size);
}

/** A file that is lost in one place, and turns up in another with its time and content, was moved. */
function* nameMoves(differences: Difference[]): Steps<void> {
  const keyOf = ({ size, mtimeMs }: Stats): string => `${size} ${mtimeMs}`;
  const isLoss = ({ changes: [change] }: Difference): boolean =>
    change === "delete" || change === "overwrite";
  const written = differences.filter((it) => it.changes[0] === "create" || isLoss(it));
  const arrivals = groupBy(
    written.flatMap(({ after }) => (after && !after.isDirectory() ? after : [])),
    keyOf,
  );
  for (const lost of arrivals.size > 0 ? differences.filter(isLoss) : []) {
    const { path, before } = lost;
    const alike = (before && !before.isDirectory() && arrivals.get(keyOf(before))) || [];
    for (const [index, arrival] of alike.entries()) {
      if (!before || arrival === lost.after || !(yield* holdsAllOf(path, before, arrival)))
        continue;
      lost.changes = lost.after ? ["move", "create"] : ["move"];
      arrival.movedFrom = path;
      alike.splice(index, 1);
      break;
    }
  }
}

function hasSameRights(a: Stats, b: Stats): boolean {
  return a.mode === b.mode && a.uid === b.uid && a.gid === b.gid;
}

export function lookAt(path: string): Stats | undefined {
  return lstatSync(onDisk(path), { throwIfNoEntry: false });
}

function namesIn(folder: string): string[] {
  return readdirSync(onDisk(folder), "buffer").map(nameFromBytes);
}
