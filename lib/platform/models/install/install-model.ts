import { rm } from "node:fs/promises";
import type { Choice, ModelSource } from "../choice";
import { connectOllama, reasonOf } from "../client";
import type { Server } from "../server";
import type { InstallJob } from "../setup";
import { SetupError } from "../setup-error";
import { pruneStore, requireSpace } from "./disk";
import { importModel } from "./import-model";

/** The library sent nothing at all, so another source is worth a try. */
class LibraryUnreachable extends SetupError {}

export async function installModel(choice: Choice, server: Server, job: InstallJob): Promise<void> {
  const { wanted, fallback } = choice;
  try {
    await (wanted.kind === "library" ? pullModel : importModel)(wanted, server, job);
  } catch (error) {
    job.signal.throwIfAborted();
    if (!(error instanceof LibraryUnreachable) || fallback === undefined) throw error;
    await importModel(fallback, server, job).catch((second: unknown) => {
      if (!(second instanceof SetupError)) throw second;
      throw new SetupError(`${error.problem} ${second.problem}`, second.remedy);
    });
  }
  await rm(job.paths.downloads, { recursive: true, force: true });
  if (server.origin === "own") await pruneStore(job.paths.store);
}

async function pullModel(
  { id }: ModelSource,
  { url, store }: Server,
  job: InstallJob,
): Promise<void> {
  const step = `Downloading ${id}`;
  job.report({ step });
  const layers = new Map<string, { total: number; completed: number }>();
  const sum = (field: "total" | "completed"): number =>
    [...layers.values()].reduce((bytes, layer) => bytes + layer[field], 0);
  const finished = new AbortController();
  const ollama = connectOllama(url, AbortSignal.any([job.signal, finished.signal]));
  try {
    const updates = await ollama.pull({ model: id, stream: true });
    for await (const { digest, total, completed = 0 } of updates) {
      if (!digest || !total) continue;
      // Each layer announces its size before it is fetched.
      if (store && !layers.has(digest)) await requireSpace(store, total - completed, id);
      layers.set(digest, { total, completed });
      job.report({ step, doneBytes: sum("completed"), totalBytes: sum("total") });
    }
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw explain(id, reasonOf(error), sum("completed") > 0);
  } finally {
    finished.abort();
  }
}

function explain(id: string, reason: string, begun: boolean): SetupError {
  if (begun) {
    return new SetupError(
      `The download of ${id} broke off (${reason}).`,
      "Try again: it goes on from where it stopped.",
    );
  }
  if (reason.includes("file does not exist")) {
    return new SetupError(`Ollama's library has no model ${id}.`, "Check OLLAMA_MODEL.");
  }
  return new LibraryUnreachable(
    `${id} could not be fetched from Ollama's library (${reason}).`,
    "Check the network and try again, or set OLLAMA_MODEL to a Hugging Face repository or a folder of safetensors.",
  );
}
