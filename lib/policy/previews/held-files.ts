// The file that a preview holds for a step until it runs, such as a saved plan. It may have secrets, so
// it lives in the data folder, which commands cannot see, and in no backup.
import { mkdir, readdir, realpath, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sha256OfFile } from "@/lib/base";

const FOLDER = "held";

/** Its real path, as that is what the fence goes by. */
export async function heldFileOf(dataDir: string, stepId: number): Promise<string> {
  return join(await realpath(dataDir), FOLDER, String(stepId));
}

export async function hold(file: string, content: Buffer): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(`${file}.new`, content, { mode: 0o600 });
  await rename(`${file}.new`, file);
}

/** Undefined if it is gone. */
export function digestOfHeld(file: string): Promise<string | undefined> {
  return sha256OfFile(file).catch(() => undefined);
}

/** Removes the files of all steps but those that `findLive` picks. */
export async function sweepHeld(
  dataDir: string,
  findLive: (stepIds: number[]) => Promise<number[]>,
): Promise<void> {
  const folder = join(dataDir, FOLDER);
  const names = await readdir(folder).catch(() => []);
  if (names.length === 0) return;
  const live = await findLive(names.map((it) => parseInt(it) || 0));
  const dead = names.filter((it) => !live.includes(parseInt(it)));
  await Promise.all(dead.map((it) => rm(join(folder, it), { force: true })));
}
