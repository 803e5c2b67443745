// Writes rule files as a careful editor would.
import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { constants, type Stats } from "node:fs";
import {
  access,
  chmod,
  chown,
  mkdir,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { dirname, join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { BelayError, messageOf, systemCode } from "@/lib/base";
import type { SourceFile } from "@/lib/engine/rules";

const BOMS = /^(efbbbf|fffe|feff)/;
const NOT_PERMITTED = ["EACCES", "EPERM", "EROFS"];

interface Staged {
  /** With links resolved, so that they stay links. */
  path: string;
  content: string;
  becomesUtf8: boolean;
  /** The finished file, to be renamed into place. Without one, the file is written where it is. */
  copy?: string;
}

/**
 * Each file keeps its mode, owner, links, line ends and byte order mark. None is touched until all
 * are known to be writable. Returns those that were in another encoding, and are now UTF-8.
 */
export async function writeSources(sources: SourceFile[]): Promise<string[]> {
  const staged = new Map<string, Staged>();
  try {
    for (const { file, text } of sources) staged.set(file, await writing(file, stage(file, text)));
    for (const [file, it] of staged) await writing(file, putInPlace(it));
  } finally {
    for (const { copy } of staged.values()) if (copy) await rm(copy, { force: true });
  }
  return [...staged].filter(([, { becomesUtf8 }]) => becomesUtf8).map(([file]) => file);
}

/** Explains a failure of `work` as one to write `file`. */
export async function writing<T>(file: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (cause) {
    const message = NOT_PERMITTED.includes(systemCode(cause) ?? "")
      ? `Belay may not write ${file}. Let Belay's user write it, or edit it on disk.`
      : `${file} could not be written (${messageOf(cause)}). Check its disk.`;
    throw new BelayError("unavailable", message, { cause });
  }
}

async function stage(file: string, text: string): Promise<Staged> {
  const path = await realpath(file).catch((error: unknown) => {
    if (systemCode(error) !== "ENOENT") throw error;
  });
  if (!path) {
    await mkdir(dirname(file), { recursive: true });
    await access(dirname(file), constants.W_OK);
    return { path: file, content: text, becomesUtf8: false };
  }
  // A rename would succeed even on a file that was made read-only.
  await access(path, constants.W_OK);
  const [bytes, stats] = await Promise.all([readFile(path), stat(path)]);
  const bom = BOMS.test(bytes.toString("hex", 0, 3)) ? "\ufeff" : "";
  // Even a file that cannot be read for certain shows its line ends.
  const lineEnd = /\r\n?|\n/.exec(legacyHookDecode(bytes).replaceAll("\0", ""))?.[0] ?? "\n";
  const content = bom + text.replaceAll("\n", lineEnd);
  // A rename would part the file from its other names.
  const copy = stats.nlink > 1 ? undefined : await writeCopy(path, content, stats);
  return { path, content, copy, becomesUtf8: !isUtf8(bytes) || bytes.includes(0) };
}

/** None if Belay may not add to the folder, or give the copy the original's owner. */
async function writeCopy(
  path: string,
  content: string,
  { mode, uid, gid }: Stats,
): Promise<string | undefined> {
  const copy = join(dirname(path), `.belay-${randomUUID()}.tmp`);
  try {
    await writeFile(copy, content, { flag: "wx", mode: 0o600, flush: true });
    await chown(copy, uid, gid);
    await chmod(copy, mode);
    return copy;
  } catch (error) {
    await rm(copy, { force: true });
    // EINVAL is an owner that a container does not know.
    if ([...NOT_PERMITTED, "EINVAL"].includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
}

async function putInPlace({ path, content, copy }: Staged): Promise<void> {
  try {
    if (copy) return await rename(copy, path);
  } catch (error) {
    // A file that is mounted by itself, as into a container, cannot be replaced.
    if (systemCode(error) !== "EBUSY") throw error;
  }
  await writeFile(path, content, { flush: true });
}
