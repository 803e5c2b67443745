import { chmod, lstat, mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { BelayError, messageOf } from "@/lib/base";
import { populate } from "./populate";
import { addScript } from "./script";

const WORKSHOP_PREFIX = ".practice-";
/** A workshop lives for a second or so; one this old was left by a crash. */
const ABANDONED_AFTER_MS = 10 * 60_000;

export function practiceFolder(dataDir: string): string {
  return join(dataDir, "practice");
}

/** Creates the practice host unless it is there. One from an earlier release gains the script. */
export async function ensurePractice(dataDir: string, packageRoot: string): Promise<void> {
  const folder = practiceFolder(dataDir);
  // Whatever is in the script's way is the user's, and must not keep Belay from starting.
  if (await isFolder(folder)) return addScript(folder).catch(() => undefined);
  await build(dataDir, packageRoot, async (fresh) => {
    try {
      await rename(fresh, folder);
    } catch (error) {
      // Someone else may have made it in the meantime.
      if (!(await isFolder(folder))) throw error;
    }
  });
}

/** Replaces the practice host with a new one. If that cannot be made, the old one stays. */
export async function resetPractice(dataDir: string, packageRoot: string): Promise<void> {
  const folder = practiceFolder(dataDir);
  await build(dataDir, packageRoot, async (fresh) => {
    if (await isFolder(folder)) await chmod(folder, 0o700);
    if (await lstat(folder).catch(() => null)) await rename(folder, `${fresh}.replaced`);
    await rename(fresh, folder);
  });
}

/** Builds beside the real folder, so that only a complete host is ever moved into place. */
async function build(
  dataDir: string,
  packageRoot: string,
  install: (fresh: string) => Promise<void>,
): Promise<void> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await discardAbandoned(dataDir);
    const workshop = await mkdtemp(join(dataDir, WORKSHOP_PREFIX));
    try {
      await populate(join(workshop, "host"), packageRoot);
      await install(join(workshop, "host"));
    } finally {
      await discard(workshop);
    }
  } catch (cause) {
    throw new BelayError(
      "unavailable",
      `The practice host could not be made (${messageOf(cause)}). Check that ${dataDir} is writable and has 50 MB free, then reset the practice host.`,
      { cause },
    );
  }
}

async function discardAbandoned(dataDir: string): Promise<void> {
  for (const name of await readdir(dataDir)) {
    if (!name.startsWith(WORKSHOP_PREFIX)) continue;
    const stats = await lstat(join(dataDir, name)).catch(() => null);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS)
      await discard(join(dataDir, name));
  }
}

async function discard(path: string): Promise<void> {
  try {
    await unlock(path);
    await rm(path, { recursive: true, force: true });
  } catch {
    // What is left is out of the way, and the next build tries again.
  }
}

/** Opens up the folders that a command made read-only, without following links. */
async function unlock(path: string): Promise<void> {
  if (!(await isFolder(path))) return;
  await chmod(path, 0o700);
  for (const entry of await readdir(path, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlock(join(path, entry.name));
  }
}

async function isFolder(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => null))?.isDirectory() ?? false;
}
