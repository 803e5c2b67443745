// Caches Ollama and a small real model for the tests, which have no network of their own.
// Usage: tsx scripts/fetch-test-model.ts [HUGGING_FACE_REPOSITORY]
import { messageOf } from "@/lib/base";
import {
  findOwnProgram,
  type InstallJob,
  installModel,
  installOllama,
  parseSource,
  startServer,
} from "@/lib/platform/models";
import { hasRealModel, TEST_EMBEDDER, TEST_MODEL, testCache } from "@/lib/testing/real-ollama";
import { importEmbedder } from "./import-embedder";

const repository = process.argv[2] ?? TEST_MODEL;

let lastStep = "";
const job: InstallJob = {
  ...testCache,
  signal: new AbortController().signal,
  report({ step }) {
    if (step !== lastStep) console.log(step);
    lastStep = step;
  },
};

/** Always into a copy of its own: the tests must not depend on the machine's Ollama, or change it. */
async function fetchModel(): Promise<void> {
  const program = findOwnProgram(job) ?? (await installOllama(job));
  const server = await startServer(program, job, job.signal);
  try {
    const wanted = parseSource(repository);
    if (repository === TEST_EMBEDDER) await importEmbedder(wanted, server, job);
    else await installModel({ wanted, accepted: [] }, server, job);
  } finally {
    await server.process?.stop();
  }
}

try {
  if (!hasRealModel(repository)) await fetchModel();
  console.log(`${repository} is ready in ${testCache.paths.root}`);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
