import type { StatsFs } from "node:fs";
import { statfs } from "node:fs/promises";
import { freemem, totalmem } from "node:os";

export interface Use {
  /** As `df` gives it. Null if the disk cannot be read. */
  diskPercent: number | null;
  freeBytes: number;
  memoryPercent: number;
}

/** How much of the memory, and of the disk that holds `folder`, is in use now. */
export async function readUse(folder: string): Promise<Use> {
  const {
    blocks = 0,
    bfree = 0,
    bavail = 0,
    bsize = 0,
  } = await statfs(folder).catch(() => ({}) as Partial<StatsFs>);
  const used = blocks - bfree;
  return {
    diskPercent: used + bavail > 0 ? (100 * used) / (used + bavail) : null,
    freeBytes: bavail * bsize,
    memoryPercent: 100 * (1 - freemem() / totalmem()),
  };
}
