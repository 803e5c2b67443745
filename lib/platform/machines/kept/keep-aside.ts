// Copies of what a command is about to delete or overwrite, and notes on the rest of the tree.
import { constants, createReadStream, createWriteStream } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { BelayError, each, inSlices, messageOf, onDisk } from "@/lib/base";
import type { Move } from "@/lib/engine/shell";
import { freeBytes } from "../disk";
import { copyOf, type KeptFile, kindOf, lookAt } from "./entry";

/** What a command is expected to change. */
export interface AtRisk {
  files: string[];
  folders: string[];
  moves: Move[];
}

/** A file up to this size is copied in one call, which cannot be interrupted. */
const ONE_CALL_BYTES = 8 * 2 ** 20;

/** Half of what is free, as Belay must still be able to record what it does. */
export async function spareBytes(folder: string): Promise<number> {
  return ((await freeBytes(folder)) ?? 0) / 2;
}

/** All of the files or none. Real copies, as a hard link would share a later write. */
export async function keepAside(
  folder: string,
  atRisk: AtRisk,
  signal: AbortSignal,
): Promise<KeptFile[]> {
  try {
    await discardKept(folder);
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    const kept = await describe(atRisk, signal);
    await copyContents(folder, kept, signal);
    return kept;
  } catch (cause) {
    await discardKept(folder).catch(() => undefined);
    if (signal.aborted) throw new BelayError("conflict", "The copy was stopped.");
    throw new BelayError(
      "unavailable",
      `The copy that was asked for could not be made (${messageOf(cause)}). ` +
        "Start again and approve it without a copy, or make room in the data folder.",
    );
  }
}

export function discardKept(folder: string): Promise<void> {
  return fs.rm(folder, { recursive: true, force: true });
}

/** What has vanished since the check is left out: the command can no longer lose it. */
async function describe(
  { files, folders, moves }: AtRisk,
  signal: AbortSignal,
): Promise<KeptFile[]> {
  const named = [...files, ...folders];
  // A folder's time changes with the names in it.
  const ends = moves.flatMap(({ from, to }) => [from, to]);
  const paths = new Set<string>();
  await inSlices(each(named, (path) => paths.add(path)));
  await inSlices(each([...named, ...ends], (path) => paths.add(dirname(path))));
  const [copied, changedFolders] = [new Set(moves.length > 0 ? files : []), new Set(folders)];
  const wanted: Pick<KeptFile, "path" | "move">[] = [
    ...[...paths].map((path) => ({ path })),
    ...moves.map(({ origin, from, to }) => {
      const isCopied = copied.has(origin) || changedFolders.has(to);
      return { path: origin, move: { from, to, isCopied } };
    }),
  ];
  const kept: KeptFile[] = [];
  for (const { path, move } of wanted) {
    signal.throwIfAborted();
    const found = await lookAt(path);
    if (!found) continue;
    const { changedMs, ...file } = found;
    kept.push({ ...file, move });
  }
  return kept;
}

async function copyContents(folder: string, kept: KeptFile[], signal: AbortSignal): Promise<void> {
  let spare = await spareBytes(folder);
  const copied = new Map<string | undefined, number>();
  for (const [index, file] of kept.entries()) {
    signal.throwIfAborted();
    if (file.move || kindOf(file) !== "file") continue;
    file.copy = copied.get(file.identity);
    if (file.copy !== undefined) continue;
    if (file.hardLinks !== 1) copied.set(file.identity, index);
    spare -= file.bytes;
    if (spare < 0) throw new Error("it would take over half of the free space");
    await copyAside(file, copyOf(folder, file, index), signal);
  }
}

async function copyAside(file: KeptFile, copy: string, signal: AbortSignal): Promise<void> {
  const path = onDisk(file.path);
  if (file.bytes <= ONE_CALL_BYTES) return fs.copyFile(path, copy, constants.COPYFILE_FICLONE);
  // A clone is instant, where the file system has them. The end is fixed, as a log keeps growing.
  await fs
    .copyFile(path, copy, constants.COPYFILE_FICLONE_FORCE)
    .catch(() =>
      pipeline(
        createReadStream(path, { end: file.bytes - 1, highWaterMark: 2 ** 20 }),
        createWriteStream(copy, { mode: 0o600 }),
        { signal },
      ),
    );
}
