import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { BelayError, formatNumber, messageOf, plural } from "@/lib/base";
import { importServerLog } from "@/lib/insight/gateway";
import { findUsedDataDir, withStore } from "./stored-data";

/** `belay logs import`. It works whether or not Belay runs. */
export async function importLog(file: string, options: { data?: string }): Promise<void> {
  await withStore(findUsedDataDir(options.data), async (store) => {
    const { lines, added, known } = await importServerLog(store, readLines(file));
    if (lines === 0) {
      const form = "time=… level=… source=… msg=…";
      throw new BelayError("invalid", `No line is from an Ollama server, whose lines read ${form}`);
    }
    const before = known > 0 ? ` ${formatNumber(known)} more were there already.` : "";
    console.log(`Added ${plural(added, "warning")} from ${plural(lines, "line")}.${before}`);
  });
}

/** The lines that matter are ASCII, so without its zero bytes UTF-16 reads like any encoding. */
async function* readLines(file: string): AsyncGenerator<string> {
  const source: Readable = file === "-" ? process.stdin : createReadStream(file);
  const input = file.endsWith(".gz") ? pipeline(source, createGunzip(), () => {}) : source;
  try {
    for await (const line of createInterface({ input })) yield line.replaceAll("\0", "");
  } catch (error) {
    throw new BelayError("invalid", `${file} cannot be read: ${messageOf(error)}.`);
  }
}
