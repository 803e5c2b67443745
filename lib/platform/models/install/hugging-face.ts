import { rm } from "node:fs/promises";
import { join } from "node:path";
import { withoutLogin } from "../address";
import { HttpError, reasonOf } from "../client";
import { type Env, type InstallJob, setting } from "../setup";
import { SetupError } from "../setup-error";
import { requireSpace } from "./disk";
import { bytesFetched, download, remoteSize } from "./download";
import { cannotImport, DESCRIPTION_FILES, readModelFolder } from "./model-folder";

/**
 * Downloads a repository's model into `folder`. The weights come last, once it is known that they
 * will import and `checkRoom` has accepted their size and the bytes still to fetch.
 */
export async function fetchRepository(
  repository: string,
  folder: string,
  { env, signal, report }: InstallJob,
  checkRoom: (totalBytes: number, missingBytes: number) => Promise<void>,
): Promise<void> {
  const hub = hubOf(env);
  const urlOf = (name: string): string => `${hub}/${repository}/resolve/main/${name}`;
  const step = `Downloading ${repository}`;
  report({ step });
  try {
    await download(urlOf("config.json"), join(folder, "config.json"), signal);
    for (const name of DESCRIPTION_FILES) {
      const exists = (await remoteSize(urlOf(name), signal)) !== undefined;
      if (exists) await download(urlOf(name), join(folder, name), signal);
    }

    const { weights } = await readModelFolder(folder, repository).catch(async (error: unknown) => {
      // What was fetched may be a proxy's error page, which the next try must not reuse.
      await rm(folder, { recursive: true });
      throw error;
    });
    let totalBytes = 0;
    let missingBytes = 0;
    for (const name of weights) {
      const size = await remoteSize(urlOf(name), signal);
      if (size === undefined) throw cannotImport(repository, `it has no ${name}`);
      totalBytes += size;
      missingBytes += size - (await bytesFetched(join(folder, name)));
    }
    await requireSpace(folder, missingBytes, repository);
    await checkRoom(totalBytes, missingBytes);

    let earlier = 0;
    for (const name of weights) {
      await download(urlOf(name), join(folder, name), signal, (done) =>
        report({ step, doneBytes: earlier + done, totalBytes }),
      );
      earlier += await bytesFetched(join(folder, name));
    }
  } catch (error) {
    throw error instanceof SetupError ? error : explain(error, repository, withoutLogin(hub));
  }
}

export function hubOf(env: Env): string {
  return (setting(env, "HF_ENDPOINT") ?? "https://huggingface.co").replace(/\/+$/, "");
}

function explain(error: unknown, repository: string, hub: string): SetupError {
  if (error instanceof HttpError && [401, 403, 404].includes(error.status)) {
    return new SetupError(
      `${hub} has no public model ${repository} (${reasonOf(error)}).`,
      `Check OLLAMA_MODEL. For a model from Ollama's library, add its tag: ${repository}:latest.`,
    );
  }
  return new SetupError(
    `${repository} could not be downloaded from ${hub} (${reasonOf(error)}).`,
    "Check the network or set HF_ENDPOINT to a mirror, then try again: the download goes on from where it stopped.",
  );
}
