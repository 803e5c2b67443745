import { createReadStream } from "node:fs";
import { BelayError, fieldsOf, formatNumber, isBelayError, messageOf, tryJson } from "@/lib/base";
import { type Head, parseHead } from "@/lib/platform/db";
import { EXPORT_FORMAT } from "./export";
import { type ChainReport, type Entry, verifyChain } from "./verify-chain";

const MAX_LINE_LENGTH = 16_000_000;

export async function verifyExport(file: string, saved?: Head): Promise<ChainReport> {
  const lines = linesOf(file);
  try {
    const claimed = headIn((await lines.next()).value ?? "");
    return await verifyChain(entriesIn(lines), claimed, saved);
  } catch (cause) {
    const code = isBelayError(cause) ? cause.code : "unavailable";
    throw new BelayError(code, `${file} cannot be checked: ${messageOf(cause)}.`, { cause });
  } finally {
    await lines.return(undefined);
  }
}

function headIn(line: string): Head {
  const { format, version, head } = fieldsOf(tryJson(line));
  if (format === EXPORT_FORMAT.format && version !== EXPORT_FORMAT.version) {
    throw new BelayError("invalid", "its format is of another version, so upgrade Belay");
  }
  const claimed = format === EXPORT_FORMAT.format && parseHead(String(head));
  if (claimed) return claimed;
  throw new BelayError("invalid", "its first line is not the header of an audit export");
}

async function* entriesIn(lines: AsyncIterable<string>): AsyncGenerator<Entry> {
  for await (const line of lines) {
    // All but the hash is hashed, so a field that was added shows too.
    const { hash, ...fields } = fieldsOf(tryJson(line));
    yield Number.isInteger(fields.seq) ? { seq: Number(fields.seq), hash, fields } : {};
  }
}

/** The lines that are not blank. `readline` has no limit, and also breaks at U+2028 in a string. */
async function* linesOf(file: string): AsyncGenerator<string, undefined> {
  let decoder: TextDecoder | undefined;
  let unfinished = "";
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    // Windows PowerShell saves as UTF-16.
    decoder ??= new TextDecoder(chunk[0] === 0xff ? "utf-16le" : "utf-8");
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines.filter((line) => line.trim() !== "");
    if (unfinished.length > MAX_LINE_LENGTH) {
      const limit = formatNumber(MAX_LINE_LENGTH);
      throw new BelayError("invalid", `a line is over the limit of ${limit} characters`);
    }
  }
  if (unfinished.trim() !== "") yield unfinished;
}
