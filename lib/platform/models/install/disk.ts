import { existsSync } from "node:fs";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { formatBytes } from "@/lib/base";
import { spaceAt } from "@/lib/platform/machines";
import { SetupError } from "../setup-error";

/** The folder need not exist yet. */
async function freeBytes(folder: string): Promise<number> {
  if (!existsSync(folder)) return freeBytes(dirname(folder));
  // A disk that does not tell its size is no reason to refuse.
  return (await spaceAt(folder))?.freeBytes ?? Infinity;
}

export async function requireSpace(folder: string, bytes: number, what: string): Promise<void> {
  const free = await freeBytes(folder);
  if (free >= bytes) return;
  throw new SetupError(
    `Installing ${what} needs ${formatBytes(bytes)} in ${folder}, and ${formatBytes(free)} is free.`,
    "Free some space there, then try again.",
  );
}

/** Zero for a file that does not exist. */
export async function sizeOf(file: string): Promise<number> {
  return existsSync(file) ? (await stat(file)).size : 0;
}

/** Removes what no model uses: an import leaves two full-size copies of the weights behind. */
export async function pruneStore(store: string): Promise<void> {
  const folder = join(store, "manifests");
  if (!existsSync(folder)) return;
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => !entry.isDirectory());
  const manifests = await Promise.all(
    files.map((file) => readFile(join(file.parentPath, file.name), "utf8")),
  );
  const used = new Set(manifests.join().match(/(?<=sha256:)[0-9a-f]{64}/g));
  // A store laid out in a way that Belay does not know is left alone.
  if (used.size === 0) return;

  for (const blob of await readdir(join(store, "blobs"))) {
    if (!used.has(blob.replace("sha256-", ""))) await rm(join(store, "blobs", blob));
  }
  for (const name of await readdir(store)) {
    if (name.startsWith("ollama-safetensors")) await rm(join(store, name), { recursive: true });
  }
}
