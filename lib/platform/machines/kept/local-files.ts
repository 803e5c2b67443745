// The files of this machine, through Node's own calls.
import { constants, createReadStream, createWriteStream } from "node:fs";
import * as fs from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { nameFromBytes, onDisk, sha256OfFile, systemCode } from "@/lib/base";
import { isNearlyFull } from "../disk";
import { parseAcls, PRINT_ACLS, SETFACL_OPTIONS } from "./acls";
import { describeDevice } from "./device";
import { type Found, type KeptFile, kindOf } from "./entry";
import { type Files, type OpenFiles, WHOLE_FILE_BYTES } from "./files";
import { flush } from "./flush";
import { findBarrier } from "./local-barrier";
import { runTool } from "./run-tool";

export const localFiles: Files = {
  findBarrier,
  isNearlyFull,
  open: async (signal): Promise<OpenFiles> => ({
    // Node has four threads for all calls on files, and the server's must not queue for long.
    width: 8,
    outage: () => undefined,
    close: () => undefined,
    lookAt,
    realPath: async (folder) => nameFromBytes(await fs.realpath(onDisk(folder), "buffer")),
    names: async (folder) => (await fs.readdir(onDisk(folder), "buffer")).map(nameFromBytes),
    aclsOf,
    sha256: (path) => sha256OfFile(onDisk(path)),
    copyOut: (file, copy) => copyOut(file, copy, signal),
    makeDraft,
    linkDraft: (draft, existing) => fs.link(onDisk(existing), onDisk(draft)),
    makeFolder: (path, mode) => fs.mkdir(onDisk(path), mode),
    overwrite: (_now, file, copy) => fs.copyFile(copy, onDisk(file.path)),
    setMetadata,
    duplicate: (from, to) => fs.copyFile(onDisk(from), onDisk(to), constants.COPYFILE_EXCL),
    move,
    replace: (from, to) => fs.rename(onDisk(from), onDisk(to)),
    remove: (path) => fs.rm(onDisk(path), { force: true }),
    removeEmptyFolder: (path) => fs.rmdir(onDisk(path)),
    flush,
  }),
};

async function lookAt(path: string): Promise<Found | undefined> {
  const stats = await fs.lstat(onDisk(path), { bigint: true }).catch((error: unknown) => {
    if (!["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "")) throw error;
  });
  if (!stats) return undefined;
  return {
    path,
    bytes: Number(stats.size),
    mode: Number(stats.mode),
    uid: Number(stats.uid),
    gid: Number(stats.gid),
    modifiedMs: toMs(stats.mtimeNs),
    accessedMs: toMs(stats.atimeNs),
    changedMs: toMs(stats.ctimeNs),
    target: stats.isSymbolicLink()
      ? nameFromBytes(await fs.readlink(onDisk(path), "buffer"))
      : undefined,
    identity: `${stats.dev}:${stats.ino}`,
    hardLinks: Number(stats.nlink),
    device: Number(stats.rdev) || undefined,
  };
}

export async function aclsOf(paths: string[]): Promise<Map<string, string>> {
  // It fails if one file has gone meanwhile, and still prints the others.
  const printed = await runTool("sh", paths, ["-c", PRINT_ACLS, "sh"]).catch(
    ({ stdout }: { stdout: Buffer }) => stdout,
  );
  return parseAcls(printed);
}

/** To the microsecond, which is as finely as Node can set a time. */
function toMs(nanoseconds: bigint): number {
  return Number(nanoseconds / 1000n) / 1000;
}

async function copyOut(file: KeptFile, copy: string, signal?: AbortSignal): Promise<void> {
  const path = onDisk(file.path);
  // One call cannot be interrupted.
  if (file.bytes <= WHOLE_FILE_BYTES) return fs.copyFile(path, copy, constants.COPYFILE_FICLONE);
  // A clone is instant, where the file system has them.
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

async function makeDraft(path: string, file: KeptFile, copy: string): Promise<void> {
  const kind = kindOf(file);
  if (kind === "file") await fs.copyFile(copy, onDisk(path), constants.COPYFILE_EXCL);
  else if (kind === "link") await fs.symlink(onDisk(file.target ?? ""), onDisk(path));
  else if (kind === "pipe") await runTool("mkfifo", [path]);
  else await runTool("mknod", [path, ...describeDevice(file, process.platform)]);
}

async function setMetadata(path: string, file: KeptFile): Promise<void> {
  const name = onDisk(path);
  // Only root can give a file to another user, but a member can still give it to the group.
  await fs
    .lchown(name, file.uid, file.gid)
    .catch(() => fs.lchown(name, -1, file.gid))
    .catch(() => undefined);
  // After the owner, as changing that clears the set-user-ID bit.
  if (kindOf(file) !== "link") await fs.chmod(name, file.mode);
  if (file.acl) await runTool("setfacl", [...SETFACL_OPTIONS, file.acl, "--", path]);
  await fs.lutimes(name, toSeconds(file.accessedMs ?? file.modifiedMs), toSeconds(file.modifiedMs));
}

async function move(from: string, to: string): Promise<void> {
  await fs.rename(onDisk(from), onDisk(to)).catch((error: unknown) => {
    if (systemCode(error) !== "EXDEV") throw error;
    return runTool("mv", [from, to]);
  });
}

/** As text, since Node takes a negative number for now. It cuts off at a microsecond: aim mid-way. */
function toSeconds(ms: number): string {
  return String((ms % 1000 === 0 ? ms : ms + 0.0005) / 1000);
}
