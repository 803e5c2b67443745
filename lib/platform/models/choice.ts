import { availableParallelism, totalmem } from "node:os";
import { basename, isAbsolute, resolve } from "node:path";
import type { ModelResponse } from "ollama";
import { sha256 } from "@/lib/base";
import { isLoopback, withoutLogin } from "./address";
import { connectOllama, reasonOf } from "./client";
import { type Env, setting } from "./setup";
import { SetupError } from "./setup-error";

const LIST_TIMEOUT_MS = 15_000;

export interface ModelSource {
  kind: "library" | "repository" | "folder";
  /** As the user would write it in OLLAMA_MODEL. */
  id: string;
  /** As Ollama lists it once installed. */
  name: string;
  /** The size of the download, where it is known without asking. */
  bytes?: number;
}

export interface Choice {
  wanted: ModelSource;
  /** Imported when Ollama's library cannot be reached. A model the user named has none. */
  fallback?: ModelSource;
  /** The names that will do when already installed, best first. */
  accepted: string[];
}

interface Machine {
  memory: number;
  cores: number;
}

const SMALLEST = { id: "qwen3:1.7b", memory: 0, cores: 0 };
const DEFAULTS = [
  { id: "qwen3:8b", memory: 12e9, cores: 6 },
  { id: "qwen3:4b-instruct", memory: 7e9, cores: 4 },
  SMALLEST,
];
/** It cannot stop thinking, so it is slow and gives no odds. Used if it is there, but never fetched. */
const LAST_RESORT = "qwen3:4b";
const FALLBACK = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
/** Plans far better, and is imported instead on a machine with this much memory. */
const LARGER_FALLBACK = { id: "ibm-granite/granite-3.3-2b-instruct", memory: 7e9 };
const SIZES = new Map([
  ["qwen3:8b", 5.2e9],
  ["qwen3:4b-instruct", 2.5e9],
  ["qwen3:1.7b", 1.4e9],
  [LARGER_FALLBACK.id, 5.1e9],
  [FALLBACK, 3.4e9],
  ["HuggingFaceTB/SmolLM2-360M-Instruct", 724e6],
  ["HuggingFaceTB/SmolLM2-135M-Instruct", 269e6],
]);

export function chooseModel(env: Env, machine: Machine): Choice {
  const named = setting(env, "OLLAMA_MODEL");
  if (named !== undefined) {
    const wanted = parseSource(named);
    return { wanted, accepted: [wanted.name, wanted.id] };
  }
  const fitting = DEFAULTS.find(
    ({ memory, cores }) => machine.memory >= memory && machine.cores >= cores,
  );
  const wanted = parseSource((fitting ?? SMALLEST).id);
  const fallback = parseSource(
    machine.memory >= LARGER_FALLBACK.memory ? LARGER_FALLBACK.id : FALLBACK,
  );
  const imported = [LARGER_FALLBACK.id, FALLBACK].map((id) => parseSource(id).name);
  const accepted = [wanted.name, ...DEFAULTS.map(({ id }) => id), LAST_RESORT, ...imported];
  return { wanted, fallback, accepted };
}

/** The machine that Ollama runs on. Another one cannot be seen, and is taken to be big enough. */
export function machineBehind(url: string | undefined, env: Env): Machine {
  // An Ollama in the next container has another address, but the same memory and cores.
  const isHere =
    url === undefined || isLoopback(url) || setting(env, "BELAY_OLLAMA_IS_LOCAL") === "1";
  if (!isHere) return { memory: Infinity, cores: Infinity };
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return { memory, cores: availableParallelism() };
}

export function parseSource(id: string): ModelSource {
  if (isAbsolute(id)) {
    const folder = resolve(id);
    return { kind: "folder", id: folder, name: importedName(folder) };
  }
  if (!/^\w[\w.:-]*(\/\w[\w.:-]*){0,2}$/.test(id)) {
    throw new SetupError(
      `OLLAMA_MODEL is "${id}", which does not name a model.`,
      "Set it to an Ollama model such as qwen3:8b, a Hugging Face repository such as " +
        `${FALLBACK}, or the absolute path of a folder.`,
    );
  }
  const bytes = SIZES.get(id);
  return /^[^/:]+\/[^/:]+$/.test(id)
    ? { kind: "repository", id, name: importedName(id.toLowerCase()), bytes }
    : { kind: "library", id, name: id, bytes };
}

/** The tag keeps apart two sources that end in the same name. */
function importedName(id: string): string {
  const words = basename(id)
    .toLowerCase()
    .match(/[a-z0-9]+(\.[a-z0-9]+)*/g) ?? ["model"];
  const tag = sha256(id).slice(0, 6);
  return `${words.join("-").slice(0, 60)}:belay-${tag}`;
}

export async function findInstalled(
  url: string,
  { accepted }: Choice,
  signal: AbortSignal,
): Promise<ModelResponse | undefined> {
  try {
    const { models } = await connectOllama(url, signal, LIST_TIMEOUT_MS).list();
    const byName = new Map(models.map((model) => [canonical(model.name), model]));
    return accepted.map((name) => byName.get(canonical(name))).find(Boolean);
  } catch (error) {
    throw new SetupError(
      `Ollama at ${withoutLogin(url)} did not list its models (${reasonOf(error)}).`,
      "See Ollama's log, and restart it.",
    );
  }
}

export function canonical(name: string): string {
  return name.toLowerCase().replace(/^(registry\.ollama\.ai\/)?library\/|:latest$/g, "");
}

/** Below about three billion parameters, a model often breaks rules that it has just read. */
export function isWeak({ details }: ModelResponse): boolean {
  const [, count, unit] = /^([\d.]+)([KMB])$/.exec(details.parameter_size) ?? [];
  return unit === "B" ? Number(count) < 3 : unit !== undefined;
}
