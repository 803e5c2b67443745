import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { BelayError, isBelayError, messageOf, systemCode } from "@/lib/errors";
import { parseRules } from "@/lib/rules/parse";
import type { RuleSet } from "@/lib/rules/types";
import { formatBytes } from "@/lib/text/format";

const MAX_BYTES = 5_000_000;

export async function loadRules(file: string): Promise<RuleSet> {
  const path = resolve(file);
  const text = decode(await read(path));
  // eslint-disable-next-line no-control-regex -- text files do not hold these
  if (/[\0-\x08]/.test(text)) throw invalid(path, "is not text. Save it as Markdown, in UTF-8.");
  if (text.trim() === "")
    throw invalid(path, "is empty. Write the rules in it, or choose another.");
  return parseRules(text, path);
}

async function read(path: string): Promise<Buffer> {
  try {
    const found = await stat(path);
    if (!found.isFile()) throw invalid(path, "is not a file. Give the path of the file itself.");
    if (found.size > MAX_BYTES) {
      const sizes = `${formatBytes(found.size)}, over the limit of ${formatBytes(MAX_BYTES)}`;
      throw invalid(path, `is ${sizes}. Move what is not a rule to another file.`);
    }
    return await readFile(path);
  } catch (error) {
    if (isBelayError(error)) throw error;
    if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") {
      const message = `The rule file ${path} does not exist. Create it, or correct the path.`;
      throw new BelayError("not_found", message);
    }
    const cause = systemCode(error) === "EACCES" ? "permission denied" : messageOf(error);
    const message = `The rule file ${path} cannot be read (${cause}). Let Belay's user read it.`;
    throw new BelayError("unavailable", message, { cause: error });
  }
}

function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  // Without a byte order mark, UTF-16 shows in the zero half of the first character.
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) {
    return new TextDecoder("utf-16le").decode(bytes);
  }
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) {
    return new TextDecoder("utf-16be").decode(bytes);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function invalid(path: string, problem: string): BelayError {
  return new BelayError("invalid", `The rule file ${path} ${problem}`);
}
