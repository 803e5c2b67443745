// Imports a sentence-transformers BERT for the tests. Users get theirs with `ollama pull`.
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  connectOllama,
  download,
  hubOf,
  type InstallJob,
  pruneStore,
  type Server,
  type ModelSource,
  upload,
} from "@/lib/platform/models";

const FILES = [
  "config.json",
  "modules.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];

export async function importEmbedder(
  source: ModelSource,
  server: Server,
  job: InstallJob,
): Promise<void> {
  const folder = join(job.paths.downloads, "embedder");
  const origin = `${hubOf(job.env)}/${source.id}/resolve/main`;
  job.report({ step: `Downloading ${source.id}` });
  try {
    for (const name of FILES) await download(`${origin}/${name}`, join(folder, name), job.signal);
    await download(`${origin}/1_Pooling/config.json`, join(folder, "pooling.json"), job.signal);
    await flattenPooling(folder);

    const files: Record<string, string> = {};
    for (const name of FILES)
      files[name] = await upload(join(folder, name), server.url, job.signal);
    const request = { model: source.name, files };
    await connectOllama(server.url, job.signal).create(request);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  await pruneStore(job.paths.store);
}

/** Ollama takes no subfolder, so the pooling module's settings move into the model's own. */
async function flattenPooling(folder: string): Promise<void> {
  const read = async <T>(name: string): Promise<T> =>
    JSON.parse(await readFile(join(folder, name), "utf8")) as T;
  const write = (name: string, value: object): Promise<void> =>
    writeFile(join(folder, name), JSON.stringify(value));

  await write("config.json", {
    ...(await read<object>("config.json")),
    ...(await read<object>("pooling.json")),
  });
  const modules = await read<{ type: string }[]>("modules.json");
  await write(
    "modules.json",
    modules.map((module) => (module.type.endsWith(".Pooling") ? { ...module, path: "." } : module)),
  );
}
