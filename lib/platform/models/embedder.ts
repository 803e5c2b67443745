import type { ModelResponse, Ollama } from "ollama";
import { BelayError, isBelayError } from "@/lib/base";
import { isOverflow } from "./call";
import { keepAlive } from "./chat";
import type { InstalledModel } from "./chat-model";
import { canonical } from "./choice";
import { connectOllama, reasonOf } from "./client";
import { type Env, setting } from "./setup";
import type { Embedder, ModelOptions } from "./types";

const TIMEOUT_MS = 60_000;
const SETTING = "OLLAMA_EMBEDDING_MODEL";

/** Of a hosted planner, Ollama holds nothing. */
type Planner = Pick<InstalledModel, "url"> & Partial<InstalledModel>;
type KeepLoaded = Pick<ModelOptions, "keepLoadedMinutes">;

/** Finds the embedding model in the Ollama that serves the planner. */
export class Embedders {
  /** Whether a model embeds, by its digest. */
  private readonly embeds = new Map<string, boolean>();
  /** Set once an embedder has cost the planner its place in memory, which must not happen twice. */
  private crowding?: BelayError;

  constructor(
    private readonly env: Env,
    private readonly life: AbortSignal,
  ) {}

  async open(planner: Planner, options: KeepLoaded): Promise<Embedder | undefined> {
    const named = setting(this.env, SETTING);
    if (named?.toLowerCase() === "off") return undefined;
    if (this.crowding) throw this.crowding;
    const found = await this.call(planner, "Ollama did not list its models", (ollama) =>
      this.find(ollama, named),
    );
    return found && this.embedderOf(found, planner, options);
  }

  /** The smallest, as it is the quickest and needs the least room beside the planner. */
  private async find(ollama: Ollama, named?: string): Promise<ModelResponse | undefined> {
    const candidates = (await ollama.list()).models
      .filter((model) => named === undefined || canonical(model.name) === canonical(named))
      // A cloud model would take the rules off this machine.
      .filter((model) => !("remote_host" in model))
      .sort((a, b) => a.size - b.size);
    for (const model of candidates) {
      if (!this.embeds.has(model.digest)) {
        const { capabilities } = await ollama.show({ model: model.name });
        this.embeds.set(model.digest, capabilities?.includes("embedding") ?? false);
      }
      if (this.embeds.get(model.digest)) return model;
    }
    if (named === undefined) return undefined;
    const why = candidates.length > 0 ? "is not an embedding model" : "is not installed";
    throw new BelayError("unavailable", `${named}, which ${SETTING} names, ${why}.`);
  }

  private embedderOf(
    { name, digest }: ModelResponse,
    planner: Planner,
    options: KeepLoaded,
  ): Embedder {
    const embed = async (ollama: Ollama, text: string): Promise<Float32Array> => {
      if (this.crowding) throw this.crowding;
      const hadPlanner = await isLoaded(ollama, planner);
      const vector = await embedWhole(ollama, name, text, options);
      if (hadPlanner && !(await isLoaded(ollama, planner))) {
        this.crowding = new BelayError(
          "unavailable",
          `Ollama unloaded ${planner.name} to make room for ${name}. ` +
            "Give it more memory or raise OLLAMA_MAX_LOADED_MODELS, then restart Belay.",
        );
        throw this.crowding;
      }
      return vector;
    };
    return {
      name,
      digest,
      embed: (text) => this.call(planner, `${name} failed`, (ollama) => embed(ollama, text)),
    };
  }

  private async call<T>(
    { url }: Planner,
    failure: string,
    work: (ollama: Ollama) => Promise<T>,
  ): Promise<T> {
    try {
      return await work(connectOllama(url, this.life, TIMEOUT_MS));
    } catch (cause) {
      if (isBelayError(cause)) throw cause;
      throw new BelayError("unavailable", `${failure} (${reasonOf(cause)}).`, { cause });
    }
  }
}

async function isLoaded(ollama: Ollama, { digest }: Planner): Promise<boolean> {
  return (await ollama.ps()).models.some((model) => model.digest === digest);
}

/** Ollama would cut a long text without a word. Here it is halved, and the halves are averaged. */
async function embedWhole(
  ollama: Ollama,
  model: string,
  text: string,
  options: KeepLoaded,
): Promise<Float32Array> {
  try {
    const { embeddings } = await ollama.embed({
      model,
      input: text,
      truncate: false,
      ...keepAlive(options.keepLoadedMinutes),
      // On the CPU, so that it never competes with the planner for a GPU's memory.
      options: { num_gpu: 0 },
    });
    return toUnit(embeddings[0] ?? []);
  } catch (error) {
    if (!isOverflow(error) || text.length < 2) throw error;
    const middle = middleOf(text);
    const head = await embedWhole(ollama, model, text.slice(0, middle), options);
    const tail = await embedWhole(ollama, model, text.slice(middle), options);
    return toUnit(head.map((value, index) => value + (tail[index] ?? 0)));
  }
}

/** Between words, where there is a gap near the middle. */
function middleOf(text: string): number {
  const half = Math.floor(text.length / 2);
  const gap = text.slice(half, half + half / 2).search(/\s/);
  return half + Math.max(gap, 0);
}

function toUnit(vector: number[] | Float32Array): Float32Array {
  const length = Math.hypot(...vector);
  if (!(length > 0)) throw new Error("it gave no vector");
  return Float32Array.from(vector, (value) => value / length);
}
