import { constants } from "node:fs";
import { lstat, open } from "node:fs/promises";
import { onDisk, systemCode } from "@/lib/base";
import { runTool } from "./run-tool";
import { inWaves } from "./waves";

/** Up to here each is flushed by itself, which does not wait for what other programs wrote. */
const FEW = 64;

/** Waits until these plain files and folders of this machine would outlast a power cut. */
export async function flush(files: string[], folders: string[]): Promise<void> {
  const paths = [...files, ...folders];
  const flushEach = (): Promise<unknown> => inWaves(paths, FEW, flushOne);
  const isMany = paths.length > FEW && process.platform === "linux";
  await (isMany ? flushDisks(folders).catch(flushEach) : flushEach());
}

async function flushOne(path: string): Promise<void> {
  // Without waiting, in case a pipe has taken its place.
  const handle = await open(onDisk(path), constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    await handle.sync();
  } catch (error) {
    // Some file systems have no way to flush a folder.
    if (!["EINVAL", "ENOTSUP"].includes(systemCode(error) ?? "")) throw error;
  } finally {
    await handle.close();
  }
}

/** One commit for each disk, where a flush of each file costs one apiece. */
async function flushDisks(folders: string[]): Promise<void> {
  const byDisk = new Map<number, string>();
  await inWaves(folders, FEW, async (path) => byDisk.set((await lstat(onDisk(path))).dev, path));
  await runTool("sync", ["-f", ...byDisk.values()]);
}
