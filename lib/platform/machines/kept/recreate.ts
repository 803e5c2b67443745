// Makes one file, link, pipe or device as it was.
import { execFile } from "node:child_process";
import { constants } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { nameFromBytes, onDisk, sha256OfFile, systemCode } from "@/lib/base";
import { type KeptFile, kindOf, lookAt } from "./entry";

export async function recreate(path: string, copy: string, file: KeptFile): Promise<void> {
  const kind = kindOf(file);
  if (kind === "file") await fs.copyFile(copy, onDisk(path), constants.COPYFILE_EXCL);
  else if (kind === "link") await fs.symlink(onDisk(file.target ?? ""), onDisk(path));
  else if (kind === "pipe") await runTool("mkfifo", [path]);
  else await runTool("mknod", [path, kind === "block device" ? "b" : "c", ...numbersOf(file)]);
  await setMetadata(path, file);
}

export async function setMetadata(path: string, file: KeptFile): Promise<void> {
  const name = onDisk(path);
  // Only root can give a file to another user, but a member can still give it to the group.
  await fs
    .lchown(name, file.uid, file.gid)
    .catch(() => fs.lchown(name, -1, file.gid))
    .catch(() => undefined);
  // After the owner, as changing that clears the set-user-ID bit.
  if (kindOf(file) !== "link") await fs.chmod(name, file.mode);
  await fs.lutimes(name, toSeconds(file.accessedMs ?? file.modifiedMs), toSeconds(file.modifiedMs));
}

/** To a name that is free. */
export async function move(from: string, to: string): Promise<void> {
  await fs.rename(onDisk(from), onDisk(to)).catch((error: unknown) => {
    if (systemCode(error) !== "EXDEV") throw error;
    return runTool("mv", [from, to]);
  });
}

export async function holdsSame(now: KeptFile, copy: string, file: KeptFile): Promise<boolean> {
  if (kindOf(now) !== kindOf(file) || now.bytes !== file.bytes) return false;
  if (kindOf(file) !== "file") return now.target === file.target && now.device === file.device;
  return (await sha256OfFile(onDisk(now.path))) === (await sha256OfFile(copy));
}

/** Makes the folder that `path` goes in. Throws where a link has taken a folder's place. */
export async function prepareFolderOf(path: string): Promise<void> {
  const folder = dirname(path);
  if (!(await lookAt(folder))) {
    await prepareFolderOf(folder);
    return fs.mkdir(onDisk(folder));
  }
  if (nameFromBytes(await fs.realpath(onDisk(folder), "buffer")) !== folder)
    throw new Error(`${folder} now leads elsewhere`);
}

/** As text, since Node takes a negative number for now. It cuts off at a microsecond: aim mid-way. */
function toSeconds(ms: number): string {
  return String((ms % 1000 === 0 ? ms : ms + 0.0005) / 1000);
}

/** The major and minor number of a device, as each system packs them. */
function numbersOf({ device = 0 }: KeptFile): string[] {
  const numbers =
    process.platform === "darwin"
      ? [device >>> 24, device & 0xffffff]
      : [(device >>> 8) & 0xfff, (device & 0xff) | ((device >>> 12) & 0xfff00)];
  return numbers.map(String);
}

/** For what Node has no call for. The arguments go through xargs, as only its input can hold any byte. */
async function runTool(tool: string, args: string[]): Promise<void> {
  const env = { PATH: `/usr/bin:/bin:/usr/sbin:/sbin:${process.env.PATH}` };
  const running = promisify(execFile)("xargs", ["-0", tool], {
    env: env as unknown as NodeJS.ProcessEnv,
  });
  running.child.stdin?.on("error", () => undefined).end(onDisk(args.join("\0")));
  await running;
}
