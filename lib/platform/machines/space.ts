import { execFile } from "node:child_process";
import type { StatsFs } from "node:fs";
import { stat, statfs } from "node:fs/promises";
import { promisify } from "node:util";
import type { Space } from "@/lib/engine/shell";

const units = new Map<string, number>();

/** The disk that holds `path`. Undefined if it cannot be measured. */
export async function spaceAt(path: string): Promise<Space | undefined> {
  const disk = await statfs(path).catch(() => undefined);
  if (!disk?.blocks) return undefined;
  const unit = await blockBytes(path, disk).catch(() => disk.bsize);
  return { freeBytes: disk.bavail * unit, usedBytes: (disk.blocks - disk.bfree) * unit };
}

/**
 * Linux counts blocks in `frsize`. Its `bsize` is a transfer size, which on Docker Desktop's mounts
 * is 256 times as large. Only recent Nodes give `frsize`, so others ask `stat` once for each disk.
 */
async function blockBytes(path: string, disk: StatsFs & { frsize?: number }): Promise<number> {
  if (disk.frsize || process.platform !== "linux") return disk.frsize || disk.bsize;
  const key = `${(await stat(path)).dev} ${disk.type} ${disk.bsize}`;
  const unit = units.get(key) ?? (await askStat(path));
  units.set(key, unit || disk.bsize);
  return unit || disk.bsize;
}

async function askStat(path: string): Promise<number> {
  const env = { PATH: "/usr/bin:/bin" } as unknown as NodeJS.ProcessEnv;
  const args = ["-f", "-c", "%S", "--", path];
  return Number((await promisify(execFile)("stat", args, { env, timeout: 5000 })).stdout);
}
