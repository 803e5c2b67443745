import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sha256OfFile } from "@/lib/base";
import { reasonOf } from "../client";
import { findOnPath, isProgram, runProgram } from "../programs";
import type { Program } from "../server";
import type { InstallJob, Setup } from "../setup";
import { SetupError } from "../setup-error";
import { requireSpace } from "./disk";
import { bytesFetched, download, remoteSize } from "./download";

const ARCHIVES: Record<string, { name: string; roughBytes: number }> = {
  "linux-x64": { name: "ollama-linux-amd64.tar.zst", roughBytes: 2e9 },
  "linux-arm64": { name: "ollama-linux-arm64.tar.zst", roughBytes: 1.5e9 },
  "darwin-x64": { name: "ollama-darwin.tgz", roughBytes: 150e6 },
  "darwin-arm64": { name: "ollama-darwin.tgz", roughBytes: 150e6 },
};

/** The makers' archive for this machine. */
export const ARCHIVE = ARCHIVES[`${process.platform}-${process.arch}`];

/** The archive and what it unpacks to, as a multiple of the archive. */
const UNPACK_FACTOR = 4;
const CONDA_BYTES = 500e6;

/** Written last, so that an install that was cut short is never run. */
const MARKER = ".installed";

export function findOwnProgram({ paths }: Setup): Program | undefined {
  const path = existsSync(join(paths.program, MARKER)) && programIn(paths.program);
  return path ? { path, origin: "own" } : undefined;
}

function programIn(folder: string): string | undefined {
  return [join(folder, "bin", "ollama"), join(folder, "ollama")].find(isProgram);
}

/** Installs Belay's own copy of Ollama, from the first source that works. */
export async function installOllama(job: InstallJob): Promise<Program> {
  const folder = job.paths.program;
  const clear = (): Promise<void> => rm(folder, { recursive: true, force: true });
  const sources = { "its makers": fromRelease, "conda-forge": fromConda };
  const failures: string[] = [];
  await mkdir(job.paths.root, { recursive: true, mode: 0o700 });
  for (const [name, install] of Object.entries(sources)) {
    try {
      await clear();
      await install(job);
      const path = programIn(folder);
      if (path === undefined) throw new Error("it holds no ollama program");
      await writeFile(join(folder, MARKER), "");
      return { path, origin: "own" };
    } catch (error) {
      await clear();
      job.signal.throwIfAborted();
      failures.push(
        `from ${name} (${reasonOf(error instanceof SetupError ? error.problem : error)})`,
      );
    }
  }
  throw new SetupError(
    `Ollama could not be installed ${failures.join(" or ")}.`,
    "Fix that and try again, or install Ollama yourself, or set OLLAMA_HOST to one that is running.",
  );
}

async function fromRelease({ env, paths, addresses, signal, report }: InstallJob): Promise<void> {
  if (ARCHIVE === undefined) throw new Error("they have no build for this machine");
  const { name } = ARCHIVE;
  const needs = name.endsWith(".zst") ? ["tar", "zstd"] : ["tar"];
  const missing = needs.find((tool) => findOnPath(tool, env) === undefined);
  if (missing) throw new Error(`unpacking needs ${missing}, which is not on PATH`);

  const step = "Downloading Ollama";
  report({ step });
  const url = `${addresses.releases}/${name}`;
  const folder = join(paths.downloads, "ollama");
  const archive = join(folder, name);
  const totalBytes = await remoteSize(url, signal);
  if (totalBytes === undefined) throw new Error(`there is no ${url}`);
  await requireSpace(folder, totalBytes * UNPACK_FACTOR - (await bytesFetched(archive)), "Ollama");
  const sums = join(folder, "sha256sum.txt");
  await download(`${addresses.releases}/sha256sum.txt`, sums, signal);
  await download(url, archive, signal, (doneBytes) => report({ step, doneBytes, totalBytes }));

  report({ step: "Unpacking Ollama" });
  try {
    const listed = (await readFile(sums, "utf8")).split(/\r?\n/).find((row) => row.endsWith(name));
    if (!listed?.startsWith(await sha256OfFile(archive, signal))) {
      throw new Error("the download does not match its published checksum");
    }
    await mkdir(paths.program);
    await runProgram(["tar", "-xf", archive, "--no-same-owner", "-C", paths.program], env, signal);
  } finally {
    if (!signal.aborted) await rm(folder, { recursive: true });
  }
}

async function fromConda({ env, paths, signal, report }: InstallJob): Promise<void> {
  const tool = ["micromamba", "mamba", "conda"].map((name) => findOnPath(name, env)).find(Boolean);
  if (tool === undefined) throw new Error("none of micromamba, mamba and conda is on PATH");
  await requireSpace(paths.program, CONDA_BYTES, "Ollama");
  report({ step: "Installing Ollama from conda-forge" });
  const channel = ["--override-channels", "-c", "conda-forge"];
  const create = [tool, "create", "-y", "-q", "-p", paths.program, ...channel, "ollama=*=cpu*"];
  await runProgram(create, env, signal);
}
