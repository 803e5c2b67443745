import { readdir, readFile, stat } from "node:fs/promises";
import {
  BelayError,
  decodeText,
  formatBytes,
  isBelayError,
  lineOf,
  messageOf,
  REPLACEMENT,
  systemCode,
} from "@/lib/base";
import { mistake, tidyText } from "@/lib/engine/rules";

export const MAX_RULE_BYTES = 5_000_000;
const MAX_SECONDS = 3;

/** Each holds one of Node's few disk threads until it returns, so none is started twice. */
const overdue = new Set<string>();

/** A file's text, or a folder's names. A stalled disk gives an `unavailable` error in good time. */
export async function readSource(path: string): Promise<string | string[]> {
  if (overdue.has(path)) throw tooSlow(path);
  const reading = read(path);
  let timer: NodeJS.Timeout | undefined;
  const stalled = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      overdue.add(path);
      void Promise.allSettled([reading]).then(() => overdue.delete(path));
      reject(tooSlow(path));
    }, MAX_SECONDS * 1000);
  });
  try {
    return await Promise.race([reading, stalled]);
  } catch (error) {
    throw explained(error, path);
  } finally {
    clearTimeout(timer);
  }
}

function tooSlow(path: string): BelayError {
  const message = `The rule file ${path} took over ${MAX_SECONDS} s to read. Check its disk.`;
  return new BelayError("unavailable", message);
}

export function badSource(path: string, problem: string): BelayError {
  return new BelayError("invalid", `The rule file ${path} ${problem}`);
}

async function read(path: string): Promise<string | string[]> {
  const found = await stat(path);
  if (found.isDirectory()) return readdir(path);
  if (!found.isFile()) throw badSource(path, "is not a file. Give the path of the file itself.");
  if (found.size > MAX_RULE_BYTES) {
    const sizes = `${formatBytes(found.size)}, over the limit of ${formatBytes(MAX_RULE_BYTES)}`;
    throw badSource(path, `is ${sizes}. Move what is not a rule to another file.`);
  }
  const text = decodeText(await readFile(path), path);
  requireIntact(text, path);
  return tidyText(text);
}

/** Throws at a character that shows the text to be damaged, or no text at all. */
export function requireIntact(text: string, file: string): void {
  // eslint-disable-next-line no-control-regex -- text files do not hold these
  const found = /[\0-\x08\ufffd]/.exec(text);
  if (!found) return;
  throw mistake(
    { file, line: lineOf(text, found.index) },
    found[0] === REPLACEMENT
      ? `"${REPLACEMENT}" stands for a character that was lost when the file was read in the wrong ` +
          "encoding. Type it again, and save the file as UTF-8."
      : "a control character is not text. Remove it, and save the file as UTF-8.",
  );
}

function explained(error: unknown, path: string): BelayError {
  if (isBelayError(error)) return error;
  if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") {
    const message = `The rule file ${path} does not exist. Create it, or correct the path.`;
    return new BelayError("not_found", message);
  }
  const cause = systemCode(error) === "EACCES" ? "permission denied" : messageOf(error);
  const message = `The rule file ${path} cannot be read (${cause}). Let Belay's user read it.`;
  return new BelayError("unavailable", message, { cause: error });
}
