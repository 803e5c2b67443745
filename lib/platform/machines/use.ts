import { execFile } from "node:child_process";
import { freemem, totalmem } from "node:os";
import { promisify } from "node:util";
import { spaceAt } from "./space";

export interface Use {
  /** As `df` gives it. Null if the disk cannot be read. */
  diskPercent: number | null;
  freeBytes: number;
  memoryPercent: number;
}

/** How much of the memory, and of the disk that holds `folder`, is in use now. */
export async function readUse(folder: string): Promise<Use> {
  const { freeBytes = 0, usedBytes = 0 } = (await spaceAt(folder)) ?? {};
  return {
    diskPercent: usedBytes + freeBytes > 0 ? (100 * usedBytes) / (usedBytes + freeBytes) : null,
    freeBytes,
    memoryPercent: (100 * (await usedMemory())) / totalmem(),
  };
}

/** On macOS `freemem` counts the file cache as used, and the system keeps little else free. */
async function usedMemory(): Promise<number> {
  const onMac = process.platform === "darwin" ? await usedOnMac().catch(() => NaN) : NaN;
  return onMac || totalmem() - freemem();
}

/** As Activity Monitor counts it: programs' own memory, the kernel's, and what is compressed. */
async function usedOnMac(): Promise<number> {
  const { stdout } = await promisify(execFile)("/usr/bin/vm_stat", { timeout: 5000 });
  const after = (label: string): number => parseInt(stdout.split(label)[1] ?? "");
  const programs = after("Anonymous pages:") - after("Pages purgeable:");
  const pages = programs + after("Pages wired down:") + after("Pages occupied by compressor:");
  return pages * after("page size of");
}
