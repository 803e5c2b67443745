// A real llama.cpp server, on the weights that Ollama's test model was imported to.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { parseSource } from "@/lib/platform/models";
import { spawnTethered } from "@/lib/platform/models/programs";
import { serveLoopback } from "./loopback";
import { LLAMA_SERVER, TEST_MODEL, testCache } from "./real-ollama";

function findWeights(): string {
  const { store } = testCache.paths;
  const name = parseSource(TEST_MODEL).name.split(":");
  const manifest = join(store, "manifests", "registry.ollama.ai", "library", ...name);
  const { layers } = JSON.parse(readFileSync(manifest, "utf8"));
  const { digest } = layers.find(({ mediaType }: { mediaType: string }) =>
    /model$/.test(mediaType),
  );
  return join(store, "blobs", digest.replace(":", "-"));
}

/** Gives its address. It is stopped when the test ends. */
export async function startLlamaCpp(window: number, apiKey: string): Promise<string> {
  if (!existsSync(LLAMA_SERVER)) throw new Error("llama.cpp is missing. Run: npm run test:slow");
  const { url, close } = await serveLoopback(() => undefined);
  await close();
  const options = `--port ${new URL(url).port} --ctx-size ${window} --api-key ${apiKey}`;
  const command = [LLAMA_SERVER, "--model", findWeights(), ...options.split(" ")];
  const alone = "--host 127.0.0.1 --parallel 1 --threads 1 --log-disable".split(" ");
  onTestFinished(spawnTethered([...command, ...alone], process.env, "pipe").stop);
  await vi.waitUntil(async () => (await fetch(`${url}/health`).catch(() => undefined))?.ok, 60_000);
  return url;
}
