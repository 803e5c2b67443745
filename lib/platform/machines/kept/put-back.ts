// Undoes a command from what `keepAside` kept: first its renames, then folders, then files.
import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import * as fs from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { onDisk } from "@/lib/base";
import {
  copyOf,
  type Found,
  isInAny,
  type KeptFile,
  type KeptMove,
  kindOf,
  lookAt,
  looksAlike,
  upFrom,
} from "./entry";
import { findOtherNames } from "./other-names";
import { holdsSame, move, prepareFolderOf, recreate, setMetadata } from "./recreate";

export interface Restored {
  /** How many are back, from a copy or by a rename. A renamed folder is one. */
  restored: number;
  /** Left alone: written since the command, or out of reach. */
  skipped: string[];
  /** The new names of what stood in the way. */
  setAside: string[];
  /** Not put back, as only the program that listens on one can make it. */
  sockets: string[];
}

/** A longer name is cut when it is set aside, so that it stays within 255 bytes with its suffix. */
const MAX_NAME_BYTES = 230;

/** Loses nothing, touches nothing that was written after `endedAt`, and can be run again. */
export async function putBack(folder: string, kept: KeptFile[], endedAt: Date): Promise<Restored> {
  return new Restore(folder, kept, endedAt.getTime() + 1).run();
}

class Restore {
  private readonly skipped = new Set<string>();
  private readonly setAside: string[] = [];
  /** Paths that changed after the command. Noted first, as the restore's own work changes times. */
  private readonly newer = new Set<string>();
  /** Both ends of each rename that could not be undone, and the folders that could not be made. */
  private readonly blocked = new Set<string>();
  /** By identity: a restored name, which the file's other hard links are joined to. */
  private readonly joinable = new Map<string | undefined, string>();
  private readonly identities: Set<string | undefined>;

  constructor(
    private readonly folder: string,
    private readonly kept: KeptFile[],
    private readonly endedMs: number,
  ) {
    this.identities = new Set(kept.map(({ identity }) => identity));
  }

  async run(): Promise<Restored> {
    const moves = this.kept.filter((it): it is KeptMove => it.move !== undefined);
    const standing = this.kept.filter((it) => it.move === undefined);
    const folders = standing
      .filter((it) => kindOf(it) === "folder")
      .sort((a, b) => a.path.length - b.path.length);
    const files = standing.filter((it) => !["folder", "socket"].includes(kindOf(it)));
    await this.noteNewer();

    for (const it of moves.toReversed())
      await this.attempt(it, () => this.undoMove(it), [it.move.from, it.move.to]);
    for (const it of folders) await this.attempt(it, () => this.makeFolder(it), [it.path]);
    const survivors = await findOtherNames(files);
    const wanted = new Set(files);
    for (const [index, it] of this.kept.entries()) {
      const copy = copyOf(this.folder, it, index);
      const survivor = survivors.get(it.identity ?? "");
      if (wanted.has(it)) await this.attempt(it, () => this.putFile(it, copy, survivor));
    }
    // Last, as filling a folder changes its time, and its mode may forbid that.
    for (const it of folders.toReversed()) {
      if (this.newer.has(it.path) || isInAny(it.path, this.blocked)) continue;
      // One that outlived the command may be someone else's, as /tmp is.
      await setMetadata(it.path, it).catch(() => undefined);
    }

    const paths = new Set([...files, ...moves].map(({ path }) => path));
    const above = new Set([...this.skipped].flatMap((path) => [...upFrom(dirname(path))]));
    return {
      restored: [...paths].filter((path) => !this.skipped.has(path)).length,
      skipped: [...this.skipped].filter((path) => paths.has(path) || !above.has(path)),
      setAside: this.setAside,
      sockets: standing.filter((it) => kindOf(it) === "socket").map(({ path }) => path),
    };
  }

  private async noteNewer(): Promise<void> {
    for (const file of this.kept) {
      const now = await lookAt(file.move?.from ?? file.path).catch(() => undefined);
      if (!now || now.changedMs <= this.endedMs) continue;
      const isRestored =
        kindOf(now) === "folder" && looksAlike(now, file) && now.mode === file.mode;
      if (!isRestored) this.newer.add(now.path);
    }
  }

  /** `needs` are the places that the work involves. If it fails, nothing more is done in them. */
  private async attempt(
    { path }: KeptFile,
    work: () => Promise<boolean>,
    needs: string[] = [],
  ): Promise<void> {
    const isBlocked = [path, ...needs].some((it) => isInAny(it, this.blocked));
    if (!isBlocked && (await work().catch(() => false))) return;
    this.skipped.add(path);
    for (const it of needs) this.blocked.add(it);
  }

  private async undoMove(file: KeptMove): Promise<boolean> {
    const { from, to, isCopied } = file.move;
    const [home, moved] = [await lookAt(file.path), await lookAt(to)];
    const isHome = home !== undefined && home.identity === file.identity;
    // The command never got that far, or an earlier restore has moved it back.
    if (isHome && looksAlike(home, file)) return true;
    if (!moved || !this.isSameFile(moved, file))
      return isCopied || isHome || (home !== undefined && looksAlike(home, file));
    if (kindOf(moved) !== "folder" && this.isRewritten(moved, file)) return false;

    await prepareFolderOf(to);
    await prepareFolderOf(from);
    const inTheWay = await lookAt(from);
    if (inTheWay && this.newer.has(from)) return false;
    if (inTheWay) await this.clear(inTheWay);
    await move(to, from);
    return true;
  }

  /** A move to another disk makes a new file, with the same size and time. */
  private isSameFile(now: Found, file: KeptFile): boolean {
    if (now.identity === file.identity) return kindOf(now) === kindOf(file);
    return looksAlike(now, file) && !this.identities.has(now.identity);
  }

  private isRewritten(now: Found, file: KeptFile): boolean {
    return Math.min(now.modifiedMs, now.changedMs) > this.endedMs && !looksAlike(now, file);
  }

  private async makeFolder(folder: KeptFile): Promise<boolean> {
    const { path } = folder;
    await prepareFolderOf(path);
    const now = await lookAt(path);
    if (now && kindOf(now) === "folder") return true;
    if (now && this.newer.has(path)) return false;
    if (now) await this.clear(now);
    await fs.mkdir(onDisk(path), 0o700);
    await setMetadata(path, { ...folder, mode: folder.mode | 0o700 });
    return true;
  }

  private async putFile(file: KeptFile, copy: string, survivor?: string): Promise<boolean> {
    const { path } = file;
    await prepareFolderOf(path);
    const now = await lookAt(path);
    const isSame = now !== undefined && (await holdsSame(now, copy, file));
    // Otherwise the command never got to it, or an earlier restore has put it back.
    if (!now || !isSame || !looksAlike(now, file)) {
      const isNewer = now && (this.newer.has(path) || this.isRewritten(now, file));
      if (isNewer || (now && kindOf(now) === "folder")) return false;
      const isShared = now && now.identity === file.identity && now.hardLinks > 1;
      if (isShared && kindOf(file) === "file") await this.writeInPlace(now, copy, file, isSame);
      else await this.replace(isSame ? undefined : now, copy, file, survivor);
    }
    if ((file.hardLinks ?? 1) > 1) this.joinable.set(file.identity, path);
    return true;
  }

  /** A new file would leave the other hard links with what the command wrote. */
  private async writeInPlace(
    now: Found,
    copy: string,
    file: KeptFile,
    isSame: boolean,
  ): Promise<void> {
    if (now.bytes > 0 && !isSame) {
      const aside = asideNameOf(now.path);
      await fs.copyFile(onDisk(now.path), onDisk(aside), constants.COPYFILE_EXCL);
      await setMetadata(aside, now);
      this.setAside.push(aside);
    }
    await fs.copyFile(copy, onDisk(file.path));
    await setMetadata(file.path, file);
  }

  private async replace(
    inTheWay: Found | undefined,
    copy: string,
    file: KeptFile,
    survivor?: string,
  ): Promise<void> {
    const draft = join(dirname(file.path), `.belay-${randomUUID().slice(0, 8)}`);
    const twin = this.joinable.get(file.identity) ?? (await ifUnchanged(survivor, copy, file));
    try {
      const make = (): Promise<void> => recreate(draft, copy, file);
      await (twin ? fs.link(onDisk(twin), onDisk(draft)).catch(make) : make());
      if (inTheWay) await this.clear(inTheWay);
      await fs.rename(onDisk(draft), onDisk(file.path));
    } finally {
      await fs.rm(onDisk(draft), { force: true });
    }
  }

  /** What is in the way may be the only copy of something, so it is renamed unless it is empty. */
  private async clear(now: Found): Promise<void> {
    const name = onDisk(now.path);
    if (kindOf(now) === "file" && now.bytes === 0) return fs.unlink(name);
    if (kindOf(now) === "folder" && (await fs.readdir(name)).length === 0) return fs.rmdir(name);
    const aside = asideNameOf(now.path);
    await fs.rename(name, onDisk(aside));
    this.setAside.push(aside);
  }
}

async function ifUnchanged(
  path: string | undefined,
  copy: string,
  file: KeptFile,
): Promise<string | undefined> {
  const now = path === undefined ? undefined : await lookAt(path);
  return now && looksAlike(now, file) && (await holdsSame(now, copy, file)) ? path : undefined;
}

function asideNameOf(path: string): string {
  const name = [...basename(path)];
  while (Buffer.byteLength(onDisk(name.join(""))) > MAX_NAME_BYTES) name.pop();
  return join(dirname(path), `${name.join("")}.before-restore-${randomUUID().slice(0, 8)}`);
}
