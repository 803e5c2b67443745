import { groupBy } from "@/lib/base";
import {
  type Change,
  type EffectOf,
  type Entry,
  isWithin,
  LOSSES,
  parentOf,
} from "@/lib/engine/shell";
import type { AffectedFile } from "./assessment";

export type FileChange = EffectOf<"change">;

/** In rising weight: a file that meets several changes is listed under the last. */
const LISTED_AS = new Map<Change, AffectedFile["change"]>([
  ["permissions", "permissions"],
  ["append", "write"],
  ["move", "move"],
  ["convert", "move"],
  ["overwrite", "write"],
  ["delete", "delete"],
]);
/** Nobody reads a longer list in order, and sorting it would take longer than finding it. */
const MAX_SORTED = 10_000;

/** A command's changes to files and folders. There may be very many, so each view is made once. */
export class Changes {
  /** A rule about any other place need not look at them. */
  readonly extent: string;
  /** Those that are not to folders. */
  readonly files: { changes: FileChange[]; extent: string };
  readonly folders: FileChange[];
  private readonly byKind: Map<Change, FileChange[]>;
  private readonly isPlainDeletion: boolean;
  private lostFiles?: Entry[];

  constructor(readonly all: FileChange[]) {
    const byType = groupBy(all, (it) => it.folder);
    const folders = byType.get(true) ?? [];
    const files = byType.get(false) ?? [];
    this.folders = folders;
    this.files = { changes: files, extent: extentOf(files) };
    this.extent = extentOf(folders, files.length > 0 ? this.files.extent : undefined);
    this.isPlainDeletion = all.every(
      ({ change, certain, file, folder }) => change === "delete" && certain && (file ?? folder),
    );
    this.byKind = groupBy(all, ({ change }) => change);
  }

  has(kind: Change): boolean {
    return this.byKind.has(kind);
  }

  /** One change for each file: that of the last kind given. */
  of(...kinds: Change[]): FileChange[] {
    // A file is certainly deleted only once, so a plain clean-up needs no table of its paths.
    if (this.isPlainDeletion) return kinds.includes("delete") ? this.all : [];
    const latest = new Map<string, FileChange>();
    for (const change of kinds.flatMap((kind) => this.byKind.get(kind) ?? [])) {
      const path = change.file?.path ?? change.path;
      // What befalls a new file must not hide the loss of the one that had its name.
      if (change.file || !latest.get(path)?.file) latest.set(path, change);
    }
    return [...latest.values()];
  }

  /** The files that exist now, and whose content would no longer be at their path. */
  lost(): Entry[] {
    return (this.lostFiles ??= filesOf(
      this.isPlainDeletion ? this.files.changes : this.of(...LOSSES),
    ));
  }

  affected(): AffectedFile[] {
    const affected: AffectedFile[] = [];
    if (this.all.length === 0) return affected;
    for (const { change: kind, file } of this.of(...LISTED_AS.keys())) {
      const change = LISTED_AS.get(kind);
      if (!file || !change) continue;
      const { path, bytes, modifiedMs, inode } = file;
      affected.push({ path, change, bytes, modifiedMs, inode });
    }
    if (affected.length <= MAX_SORTED) affected.sort((a, b) => (a.path < b.path ? -1 : 1));
    return affected;
  }
}

export function filesOf(changes: FileChange[]): Entry[] {
  const files = changes.map(({ file }) => file);
  return files.includes(undefined)
    ? files.filter((file) => file !== undefined)
    : (files as Entry[]);
}

/** The deepest folder that holds what the changes meet, both where it is now and by then. */
export function extentOf(
  changes: FileChange[],
  start: string = parentOf(changes[0]?.path ?? "/"),
): string {
  let folder = start;
  for (const { path, file } of changes) {
    while (!isWithin(path, folder)) folder = parentOf(folder);
    while (file && file.path !== path && !isWithin(file.path, folder)) folder = parentOf(folder);
  }
  return folder;
}
