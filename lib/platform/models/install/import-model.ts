import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ModelSource } from "../choice";
import { connectOllama, reasonOf, send } from "../client";
import type { Server } from "../server";
import type { InstallJob } from "../setup";
import { SetupError } from "../setup-error";
import { requireSpace, sizeOf } from "./disk";
import { fetchRepository } from "./hugging-face";
import { cannotImport, DESCRIPTION_FILES, readModelFolder } from "./model-folder";

/** The store holds the weights, a converted copy and a quantised one at the same time. */
const STORE_FACTOR = 2.5;

/** Smaller models lose too much at four bits. */
const FOUR_BIT_FROM_BYTES = 1e9;

/** Imports safetensors from a folder or a Hugging Face repository. */
export async function importModel(
  source: ModelSource,
  server: Server,
  job: InstallJob,
): Promise<void> {
  const checkRoom = async (weightBytes: number, missingBytes: number): Promise<void> => {
    if (server.store === undefined) return;
    await requireSpace(server.store, weightBytes * STORE_FACTOR + missingBytes, source.id);
  };
  const folder =
    source.kind === "folder" ? source.id : join(job.paths.downloads, source.name.replace(":", "-"));
  if (source.kind === "repository") await fetchRepository(source.id, folder, job, checkRoom);

  const { weights, chat, toGguf } = await readModelFolder(folder, source.id);
  let weightBytes = 0;
  for (const name of weights) {
    if (!existsSync(join(folder, name))) throw cannotImport(source.id, `it has no ${name}`);
    weightBytes += await sizeOf(join(folder, name));
  }
  await checkRoom(weightBytes, 0);

  job.report({ step: `Importing ${source.id}` });
  try {
    const files: Record<string, string> = {};
    if (toGguf)
      files["model.gguf"] = await uploadMade(() => toGguf(folder, weights), server.url, job.signal);
    for (const name of toGguf ? [] : [...DESCRIPTION_FILES, ...weights]) {
      const file = join(folder, name);
      if (existsSync(file)) files[name] = await upload(file, server.url, job.signal);
    }
    const quantize = weightBytes < FOUR_BIT_FROM_BYTES ? "q8_0" : "q4_K_M";
    const request = { model: source.name, files, quantize, ...chat, stream: true as const };
    for await (const { status } of await connectOllama(server.url, job.signal).create(request)) {
      if (status.startsWith("quantizing")) job.report({ step: `Compressing ${source.id}` });
    }
  } catch (error) {
    // The download may be what is wrong, so the next try must not reuse it.
    if (source.kind === "repository" && !job.signal.aborted) await rm(folder, { recursive: true });
    throw new SetupError(
      `Ollama could not import ${source.id} (${reasonOf(error)}).`,
      "Check that Ollama has disk and memory to spare and try again, or set OLLAMA_MODEL to another model.",
    );
  }
}

export function upload(file: string, url: string, signal: AbortSignal): Promise<string> {
  return uploadMade(() => createReadStream(file), url, signal);
}

/** Sent over HTTP, so that it works with an Ollama on another machine too. The first reading is for the digest. */
async function uploadMade(
  read: () => AsyncIterable<Buffer>,
  url: string,
  signal: AbortSignal,
): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(read(), hash, { signal });
  const digest = `sha256:${hash.digest("hex")}`;
  const blob = `${url}/api/blobs/${digest}`;
  const response = await send(blob, { method: "HEAD", signal }).catch(() =>
    send(blob, { method: "POST", body: Readable.from(read(), { objectMode: false }), signal }),
  );
  response.resume();
  return digest;
}
