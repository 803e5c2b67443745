import { existsSync } from "node:fs";
import { mkdir, open, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { HttpError } from "../client";
import { fetchOutside } from "../proxy";
import { sizeOf } from "./disk";

const SILENCE_LIMIT_MS = 60_000;

/** Sizes and ranges count the file's own bytes only when it is sent uncompressed. */
const PLAIN = { "accept-encoding": "identity" };

/** Undefined when there is no such file; zero when the server does not say. */
export async function remoteSize(url: string, signal: AbortSignal): Promise<number | undefined> {
  const response = await fetchOutside(url, {
    method: "HEAD",
    headers: PLAIN,
    signal: AbortSignal.any([signal, AbortSignal.timeout(SILENCE_LIMIT_MS)]),
  });
  if (response.status === 404) return undefined;
  if (!response.ok) throw new HttpError(response.status, `HTTP status ${response.status}`);
  return Number(response.headers.get("content-length"));
}

/** How much of a download is on disk already. */
export async function bytesFetched(file: string): Promise<number> {
  return (await sizeOf(file)) + (await sizeOf(`${file}.part`));
}

/** `file` appears only when whole. A broken download goes on from where it stopped. */
export async function download(
  url: string,
  file: string,
  signal: AbortSignal,
  onProgress: (doneBytes: number) => void = () => {},
): Promise<void> {
  if (existsSync(file)) return;
  await mkdir(dirname(file), { recursive: true });
  const part = `${file}.part`;
  for (;;) {
    const before = await sizeOf(part);
    try {
      await fetchRest(url, part, signal, onProgress);
      return await rename(part, file);
    } catch (error) {
      // Trying again is worth it only while each try gets further.
      if (signal.aborted || (await sizeOf(part)) <= before) throw error;
    }
  }
}

async function fetchRest(
  url: string,
  part: string,
  signal: AbortSignal,
  onProgress: (doneBytes: number) => void,
): Promise<void> {
  const tagFile = `${part}.etag`;
  const tag = await readFile(tagFile, "utf8").catch(() => "");
  // One byte is fetched again, so that the range is valid even when the part is whole.
  const offset = tag === "" ? 0 : Math.max(0, (await sizeOf(part)) - 1);
  const range = { range: `bytes=${offset}-`, "if-range": tag };

  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error("it stalled")), SILENCE_LIMIT_MS);
  const output = await open(part, "a");
  try {
    const response = await fetchOutside(url, {
      headers: offset > 0 ? { ...PLAIN, ...range } : PLAIN,
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (!response.ok) throw new HttpError(response.status, `HTTP status ${response.status}`);
    let done = response.status === 206 ? offset : 0;
    await output.truncate(done);
    await writeFile(tagFile, response.headers.get("etag") ?? "");
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      await output.appendFile(chunk);
      timer.refresh();
      onProgress((done += chunk.length));
    }
  } finally {
    clearTimeout(timer);
    await output.close();
  }
}
