import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { practiceFolder } from "./folder";

const MAIN_FOLDERS = ["var/log", "var/backups", "var/db", "var/www", "var/cache", "tmp"];

interface Usage {
  files: number;
  bytes: number;
}

export interface FolderUsage extends Usage {
  path: string;
}

/** What each main folder holds now. Paths are relative to the practice folder. */
export async function practiceUsage(dataDir: string): Promise<FolderUsage[]> {
  const folder = practiceFolder(dataDir);
  return Promise.all(
    MAIN_FOLDERS.map(async (path) => ({ path, ...(await measure(join(folder, path))) })),
  );
}

/** A command may be changing the tree, so what vanishes or cannot be read counts as nothing. */
async function measure(path: string): Promise<Usage> {
  const stats = await lstat(path).catch(() => null);
  if (!stats?.isDirectory()) return { files: stats ? 1 : 0, bytes: stats?.size ?? 0 };
  const total = { files: 0, bytes: 0 };
  for (const name of await readdir(path).catch(() => [])) {
    const { files, bytes } = await measure(join(path, name));
    total.files += files;
    total.bytes += bytes;
  }
  return total;
}
