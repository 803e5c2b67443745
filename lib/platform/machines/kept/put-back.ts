// Undoes a command from what `keepAside` kept: first its renames, then folders, then files.
import { randomUUID } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { BelayError, groupBy, messageOf, onDisk, sha256OfFile } from "@/lib/base";
import {
  copyOf,
  type Found,
  isInAny,
  isUntouched,
  type KeptFile,
  type KeptMove,
  kindOf,
  looksAlike,
  upFrom,
} from "./entry";
import type { Files, OpenFiles, Origin } from "./files";
import { originNote, unfinishedNote } from "./notes";
import { findOtherNames } from "./other-names";
import { byIndependence, byLevel, inWaves } from "./waves";

export interface Restored {
  /** How many are back, from a copy or by a rename. A renamed folder is one. */
  restored: number;
  /** Left alone: written since the command, or out of reach. */
  skipped: string[];
  /** The new names of what stood in the way. */
  setAside: string[];
  /** Not put back, as only the program that listens on one can make it. */
  sockets: string[];
  /** Why it was cut short. What it did not get to is among the skipped. */
  outage?: string;
}

/** A longer name is cut when it is set aside, so that it stays within 255 bytes with its suffix. */
const MAX_NAME_BYTES = 230;

/** Loses nothing, touches nothing that was written after `endedAt`, and can be run again. */
export async function putBack(
  files: Files,
  folder: string,
  kept: KeptFile[],
  endedAt: Date,
): Promise<Restored> {
  const machine = await files.open().catch((cause: unknown) => {
    const why = messageOf(cause).replace(/\.$/, "");
    throw new BelayError(
      "unavailable",
      `Nothing was restored, and the copy is still kept: ${why}.`,
    );
  });
  try {
    const origin = (await originNote.read(folder)) ?? machine.origin;
    if (origin) requireSameMachine(origin, machine.origin);
    // Files have their times from the machine's clock, as it stood when the command ran.
    const endedMs = endedAt.getTime() + 1 + (origin?.aheadMs ?? 0);
    return await new Restore(machine, folder, kept, endedMs).run();
  } finally {
    machine.close();
  }
}

/** A machine may get a new address or a new key. With both, it is taken for another. */
function requireSameMachine(then: Origin, now: Origin | undefined): void {
  if (then.address === now?.address || then.hostKey === now?.hostKey) return;
  throw new BelayError(
    "conflict",
    `The copy was taken from ${then.address}, and the host now has another address and key. ` +
      "To restore it, an admin must first set one of them back.",
  );
}

/** A file to put back, with its copy and the name that it has until it is whole. */
interface Wanted {
  file: KeptFile;
  copy: string;
  draft: string;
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
  /** Folders that are being checked or made, which files that are restored together share. */
  private readonly preparing = new Map<string, Promise<void>>();
  private readonly id = randomUUID().slice(0, 8);

  constructor(
    private readonly machine: OpenFiles,
    private readonly folder: string,
    private readonly kept: KeptFile[],
    private readonly endedMs: number,
  ) {
    this.identities = new Set(kept.map(({ identity }) => identity));
  }

  async run(): Promise<Restored> {
    const moves = this.kept.filter((it): it is KeptMove => it.move !== undefined);
    const standing = this.kept.filter((it) => it.move === undefined);
    const folders = standing.filter((it) => kindOf(it) === "folder");
    const files = standing.filter((it) => !["folder", "socket"].includes(kindOf(it)));
    const levels = byLevel(folders);
    await this.begin(folders);

    for (const some of byIndependence(moves.toReversed()))
      await this.forAll(some, (it) =>
        this.attempt(it, () => this.undoMove(it), [it.move.from, it.move.to]),
      );
    for (const level of levels)
      await this.forAll(level, (it) => this.attempt(it, () => this.makeFolder(it), [it.path]));
    await this.putFiles(files);
    // Last, as filling a folder changes its time, and its mode may forbid that.
    for (const level of levels.toReversed())
      await this.forAll(level, async (it) => {
        if (this.newer.has(it.path) || isInAny(it.path, this.blocked)) return;
        // One that outlived the command may be someone else's, as /tmp is.
        await this.machine.setMetadata(it.path, it).catch(() => undefined);
      });
    await this.flush();
    const outage = this.machine.outage();
    if (!outage) await unfinishedNote.remove(this.folder);

    const paths = new Set([...files, ...moves].map(({ path }) => path));
    const above = new Set([...this.skipped].flatMap((path) => [...upFrom(dirname(path))]));
    return {
      restored: [...paths].filter((path) => !this.skipped.has(path)).length,
      skipped: [...this.skipped].filter((path) => paths.has(path) || !above.has(path)).sort(),
      setAside: this.setAside.sort(),
      outage,
      sockets: standing.filter((it) => kindOf(it) === "socket").map(({ path }) => path),
    };
  }

  private async forAll<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
    await inWaves(items, this.machine.width, work);
  }

  /** Takes over from attempts that were cut short, and leaves word in case this one is. */
  private async begin(folders: KeptFile[]): Promise<void> {
    const earlier = (await unfinishedNote.read(this.folder)) ?? { attempts: [], folders: [] };
    await this.noteNewer(new Set(earlier.folders));
    if (this.machine.outage()) return;
    const note = {
      attempts: [...earlier.attempts, this.id],
      folders: folders.map(({ path }) => path).filter((path) => !this.newer.has(path)),
    };
    // A full data folder must not stand in the way of a restore.
    await unfinishedNote.write(this.folder, note).catch(() => undefined);
    for (const attempt of earlier.attempts) {
      const drafts = this.kept.map((it, index) => draftOf(it, index, attempt));
      await this.forAll(drafts, (draft) => this.machine.remove(draft).catch(() => undefined));
    }
  }

  private noteNewer(halfDone: Set<string>): Promise<void> {
    return this.forAll(this.kept, async (file) => {
      const now = await this.machine.lookAt(file.move?.from ?? file.path).catch(() => undefined);
      if (!now || now.changedMs <= this.endedMs) return;
      const isOwnWork = halfDone.has(now.path)
        ? [file.mode, file.mode | 0o700].includes(now.mode)
        : looksAlike(now, file) && now.mode === file.mode;
      if (kindOf(now) !== "folder" || !isOwnWork) this.newer.add(now.path);
    });
  }

  /** The copy is deleted next, so what came back must first be on disk. */
  private async flush(): Promise<void> {
    const back = this.kept.filter(({ path }) => !this.skipped.has(path));
    const files = back.filter((it) => kindOf(it) === "file").map(({ path }) => path);
    const folders = new Set(back.map(({ path }) => dirname(path)));
    // It may have got back a mode that keeps Belay's user out.
    await this.machine.flush(files, [...folders]).catch(() => undefined);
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
    const [home, moved] = await Promise.all([
      this.machine.lookAt(file.path),
      this.machine.lookAt(to),
    ]);
    const isHome = home !== undefined && home.identity === file.identity;
    // The command never got that far, or an earlier restore has moved it back.
    if (isHome && looksAlike(home, file)) return true;
    if (!moved || !this.isSameFile(moved, file))
      return isCopied || isHome || (home !== undefined && looksAlike(home, file));
    if (kindOf(moved) !== "folder" && this.isRewritten(moved, file)) return false;

    await this.prepareFolderOf(to);
    await this.prepareFolderOf(from);
    const inTheWay = await this.machine.lookAt(from);
    if (inTheWay && this.newer.has(from)) return false;
    if (inTheWay) await this.clear(inTheWay);
    await this.machine.move(to, from);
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
    await this.prepareFolderOf(path);
    const now = await this.machine.lookAt(path);
    if (now && kindOf(now) === "folder") return true;
    if (now && this.newer.has(path)) return false;
    if (now) await this.clear(now);
    const mode = folder.mode | 0o700;
    await this.machine.makeFolder(path, mode & 0o7777);
    const acl = folder.acl?.replace(/^user::[^,]*/, "user::rwx");
    await this.machine.setMetadata(path, { ...folder, mode, acl });
    return true;
  }

  private async putFiles(files: KeptFile[]): Promise<void> {
    const survivors = await findOtherNames(this.machine, files);
    const chosen = new Set(files);
    const wanted = this.kept.flatMap((file, index) =>
      chosen.has(file)
        ? { file, copy: copyOf(this.folder, file, index), draft: draftOf(file, index, this.id) }
        : [],
    );
    // The names of one file go in turn, as each is joined to the one before.
    const byFile = groupBy(wanted, ({ file }) => file.identity ?? file.path);
    await this.forAll([...byFile], async ([identity, names]) => {
      for (const it of names)
        await this.attempt(it.file, () => this.putFile(it, survivors.get(identity)));
    });
  }

  private async putFile(wanted: Wanted, survivor?: string): Promise<boolean> {
    const { file } = wanted;
    const { path } = file;
    await this.prepareFolderOf(path);
    const now = await this.machine.lookAt(path);
    const isSame = now !== undefined && (await this.holdsSame(now, wanted));
    // Otherwise the command never got to it, or an earlier restore has put it back.
    if (!now || !isSame || !looksAlike(now, file)) {
      const isNewer = now && (this.newer.has(path) || this.isRewritten(now, file));
      if (isNewer || (now && kindOf(now) === "folder")) return false;
      const isShared = now && now.identity === file.identity && now.hardLinks > 1;
      if (isShared && kindOf(file) === "file") await this.writeInPlace(now, wanted, isSame);
      else await this.replace(now, wanted, isSame, survivor);
    }
    if ((file.hardLinks ?? 1) > 1) this.joinable.set(file.identity, path);
    return true;
  }

  /** A new file would leave the other hard links with what the command wrote. */
  private async writeInPlace(now: Found, wanted: Wanted, isSame: boolean): Promise<void> {
    const { file, copy, draft } = wanted;
    if (now.bytes > 0 && !isSame) {
      const aside = asideNameOf(now.path);
      await this.machine.duplicate(now.path, aside);
      this.setAside.push(aside);
      await this.machine.setMetadata(aside, { ...now, acl: file.acl });
    }
    await this.machine.overwrite(now, file, copy, draft);
    await this.machine.setMetadata(file.path, file);
  }

  private async replace(
    now: Found | undefined,
    wanted: Wanted,
    isSame: boolean,
    survivor?: string,
  ): Promise<void> {
    const { machine } = this;
    const { file, copy, draft } = wanted;
    const twin = this.joinable.get(file.identity) ?? (await this.ifUnchanged(survivor, wanted));
    const make = async (): Promise<void> => {
      await machine.makeDraft(draft, file, copy);
      await machine.setMetadata(draft, file);
    };
    try {
      await (twin ? machine.linkDraft(draft, twin).catch(make) : make());
      // The contents may have been minutes on their way.
      if (!isUntouched(now, await machine.lookAt(file.path)))
        throw new Error(`${file.path} has changed meanwhile`);
      if (now && (isSame || isEmptyFile(now))) return await machine.replace(draft, file.path);
      if (now) await this.clear(now);
      await machine.move(draft, file.path);
    } catch (error) {
      await machine.remove(draft);
      throw error;
    }
  }

  /** What is in the way may be the only copy of something, so it is renamed unless it is empty. */
  private async clear(now: Found): Promise<void> {
    if (isEmptyFile(now)) return this.machine.remove(now.path);
    if (kindOf(now) === "folder" && (await this.machine.names(now.path)).length === 0)
      return this.machine.removeEmptyFolder(now.path);
    const aside = asideNameOf(now.path);
    await this.machine.move(now.path, aside);
    this.setAside.push(aside);
  }

  /** Makes the folder that `path` goes in. Throws where a link has taken a folder's place. */
  private prepareFolderOf(path: string): Promise<void> {
    const folder = dirname(path);
    const prepare = async (): Promise<void> => {
      if (!(await this.machine.lookAt(folder))) {
        await this.prepareFolderOf(folder);
        await this.machine.makeFolder(folder);
      } else if ((await this.machine.realPath(folder)) !== folder)
        throw new Error(`${folder} now leads elsewhere`);
    };
    const ready =
      this.preparing.get(folder) ?? prepare().finally(() => this.preparing.delete(folder));
    this.preparing.set(folder, ready);
    return ready;
  }

  private async holdsSame(now: Found, { file, copy }: Wanted): Promise<boolean> {
    if (kindOf(now) !== kindOf(file) || now.bytes !== file.bytes) return false;
    if (kindOf(file) !== "file") return now.target === file.target && now.device === file.device;
    return (await this.machine.sha256(now.path)) === (await sha256OfFile(copy));
  }

  private async ifUnchanged(path: string | undefined, wanted: Wanted): Promise<string | undefined> {
    const now = path === undefined ? undefined : await this.machine.lookAt(path);
    const isSame = now && looksAlike(now, wanted.file) && (await this.holdsSame(now, wanted));
    return isSame ? path : undefined;
  }
}

function isEmptyFile(now: Found): boolean {
  return kindOf(now) === "file" && now.bytes === 0;
}

function draftOf({ path }: KeptFile, index: number, attempt: string): string {
  return join(dirname(path), `.belay-${attempt}-${index}`);
}

function asideNameOf(path: string): string {
  const name = [...basename(path)];
  while (Buffer.byteLength(onDisk(name.join(""))) > MAX_NAME_BYTES) name.pop();
  return join(dirname(path), `${name.join("")}.before-restore-${randomUUID().slice(0, 8)}`);
}
