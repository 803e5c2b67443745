// Copies of what a command is about to delete or overwrite, and notes on the rest of the tree.
import * as fs from "node:fs/promises";
import { dirname } from "node:path";
import { batchesOf, BelayError, each, inSlices, messageOf } from "@/lib/base";
import type { Move } from "@/lib/engine/shell";
import { freeBytes } from "../disk";
import { plainAcl } from "./acls";
import { copyOf, type KeptFile, kindOf } from "./entry";
import type { Files, OpenFiles } from "./files";
import { flush } from "./flush";
import { originNote } from "./notes";
import { inWaves } from "./waves";

/** What a command is expected to change. */
export interface AtRisk {
  files: string[];
  folders: string[];
  moves: Move[];
}

/** Half of what is free, as Belay must still be able to record what it does. */
export async function spareBytes(folder: string): Promise<number> {
  return ((await freeBytes(folder)) ?? 0) / 2;
}

/** All of the files or none, safely on disk. Real copies, as a hard link would share a later write. */
export async function keepAside(
  files: Files,
  folder: string,
  atRisk: AtRisk,
  signal: AbortSignal,
): Promise<KeptFile[]> {
  let machine: OpenFiles | undefined;
  try {
    await discardKept(folder);
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    machine = await files.open(signal);
    const kept = await describe(machine, atRisk, signal);
    await addAcls(machine, kept, signal);
    const written = await copyContents(machine, folder, kept, signal);
    if (machine.origin) {
      await originNote.write(folder, machine.origin);
      written.push(originNote.pathIn(folder));
    }
    // The folder above may be new too.
    await flush(written, [folder, dirname(folder), dirname(dirname(folder))]);
    return kept;
  } catch (cause) {
    await discardKept(folder).catch(() => undefined);
    if (signal.aborted) throw new BelayError("conflict", "The copy was stopped.");
    throw new BelayError(
      "unavailable",
      `The copy that was asked for could not be made (${messageOf(cause)}). ` +
        "Fix that and start again, or approve it without a copy.",
    );
  } finally {
    machine?.close();
  }
}

export function discardKept(folder: string): Promise<void> {
  return fs.rm(folder, { recursive: true, force: true });
}

/** What has vanished since the check is left out: the command can no longer lose it. */
async function describe(
  machine: OpenFiles,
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
  const kept = await inWaves(wanted, machine.width, async ({ path, move }) => {
    signal.throwIfAborted();
    const found = await machine.lookAt(path);
    if (!found) return [];
    const { changedMs, ...file } = found;
    return [{ ...file, move }];
  });
  return kept.flat();
}

async function addAcls(machine: OpenFiles, kept: KeptFile[], signal: AbortSignal): Promise<void> {
  const acls = new Map<string, string>();
  for (const some of batchesOf(kept)) {
    signal.throwIfAborted();
    for (const [path, acl] of await machine.aclsOf(some.map((it) => it.path))) acls.set(path, acl);
  }
  await inSlices(
    each(acls.size > 0 ? kept : [], (file) => {
      // Made again in such a folder, it would get a list that it never had.
      const inherits =
        acls.get(dirname(file.path))?.includes("default:") && kindOf(file) !== "link";
      file.acl = acls.get(file.path) ?? (inherits ? plainAcl(file.mode) : undefined);
    }),
  );
}

/** Returns the copies that it wrote. */
async function copyContents(
  machine: OpenFiles,
  folder: string,
  kept: KeptFile[],
  signal: AbortSignal,
): Promise<string[]> {
  let spare = await spareBytes(folder);
  const copied = new Map<string | undefined, number>();
  const wanted: { file: KeptFile; copy: string }[] = [];
  await inSlices(
    each(kept, (file, index) => {
      if (file.move || kindOf(file) !== "file") return;
      file.copy = copied.get(file.identity);
      if (file.copy !== undefined) return;
      if (file.hardLinks !== 1) copied.set(file.identity, index);
      spare -= file.bytes;
      wanted.push({ file, copy: copyOf(folder, file, index) });
    }),
  );
  if (spare < 0) throw new Error("it would take over half of the free space in the data folder");
  return inWaves(wanted, machine.width, async ({ file, copy }) => {
    signal.throwIfAborted();
    await machine.copyOut(file, copy);
    return copy;
  });
}
