// Serves the Ollama and the models that scripts/fetch-test-model.ts has cached. Needs no network.
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { findOwnProgram, parseSource, startServer } from "@/lib/platform/models";
import { createSetup } from "@/lib/platform/models/setup";

export const TEST_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
export const MIDDLE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
export const STRONG_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
export const CAPABLE_MODEL = "ibm-granite/granite-3.3-2b-instruct";
export const TEST_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2";

const CACHE = process.env.BELAY_TEST_CACHE ?? join(homedir(), ".cache", "belay-test");

/** The cache is laid out as a data folder. */
export const testCache = createSetup({ dataDir: CACHE, env: process.env });

/** A second server for the same weights. */
export const LLAMA_SERVER = join(CACHE, "llama-cpp", "bin", "llama-server");

interface RealOllama {
  url: string;
  model: string;
  stop(): Promise<void>;
}

export function hasRealModel(repo: string = TEST_MODEL): boolean {
  const library = join(testCache.paths.store, "manifests", "registry.ollama.ai", "library");
  const manifest = join(library, ...parseSource(repo).name.split(":"));
  return findOwnProgram(testCache) !== undefined && existsSync(manifest);
}

/** With `folder`, it logs there, and the models that a test makes stay out of the cache. */
export async function startRealOllama(
  repo: string = TEST_MODEL,
  folder?: string,
): Promise<RealOllama> {
  const program = findOwnProgram(testCache);
  if (program === undefined || !hasRealModel(repo)) {
    throw new Error(`${repo} is not cached. Run: npx tsx scripts/fetch-test-model.ts ${repo}`);
  }
  const server = await startServer(
    program,
    folder ? mirrorCache(folder) : testCache,
    new AbortController().signal,
  );
  return {
    url: server.url,
    model: parseSource(repo).name,
    stop: async () => server.process?.stop(),
  };
}

function mirrorCache(store: string): typeof testCache {
  const cached = testCache.paths.store;
  cpSync(join(cached, "manifests"), join(store, "manifests"), { recursive: true });
  mkdirSync(join(store, "blobs"));
  for (const blob of readdirSync(join(cached, "blobs")))
    symlinkSync(join(cached, "blobs", blob), join(store, "blobs", blob));
  return { ...testCache, paths: { ...testCache.paths, store, log: join(store, "ollama.log") } };
}
