import { lstat, statfs } from "node:fs/promises";
import { systemCode } from "@/lib/errors";

/** What an ordinary user may still write on the disk that holds `path`; null if it cannot be read. */
export async function freeBytes(path: string): Promise<number | null> {
  return statfs(path).then(
    ({ bavail, bsize }) => bavail * bsize,
    () => null,
  );
}

/** Counts those of `files` that are gone. One that cannot be looked at does not count. */
export async function measureRemoved(
  files: { path: string; bytes: number }[],
): Promise<{ files: number; bytes: number }> {
  const removed = { files: 0, bytes: 0 };
  for (const [path, bytes] of new Map(files.map((file) => [file.path, file.bytes]))) {
    if (await isGone(path)) {
      removed.files += 1;
      removed.bytes += bytes;
    }
  }
  return removed;
}

async function isGone(path: string): Promise<boolean> {
  return lstat(path).then(
    () => false,
    (error: unknown) => systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR",
  );
}

const NEARLY_FULL = 0.1;

export async function isNearlyFull(path: string): Promise<boolean> {
  const disk = await statfs(path).catch(() => null);
  return disk !== null && disk.bavail < disk.blocks * NEARLY_FULL;
}
