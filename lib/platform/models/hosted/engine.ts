// Recognises vLLM and llama.cpp, which can say how large their window is and count a prompt.
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { HttpError } from "../client";
import { askJson } from "./ask-json";
import type { Endpoint, Engine } from "./types";

const LOOK_TIMEOUT_MS = 5000;
/** Short, so that a server which was restarted with another model or window is soon noticed. */
const REMEMBER_MS = 30_000;
/** A count comes with every token of the prompt. */
const COUNT_MEGABYTES = 32;

const size = z.int().positive();
const listed = z.object({
  id: z.string(),
  owned_by: z.string().nullish(),
  root: z.string().nullish(),
  max_model_len: size.nullish(),
  meta: z.object({ n_params: z.number(), size: z.number() }).partial().nullish(),
});
const listing = z.object({ data: z.array(listed) });
const llamaProps = z.object({
  model_path: z.string().optional(),
  /** Of one slot, which is what a request gets. */
  default_generation_settings: z.object({ n_ctx: size }),
});

type Served = Pick<Endpoint, "model" | "baseUrl" | "apiKey" | "think">;
type Facts = Pick<Engine, "window" | "weights"> & { kind: keyof typeof COUNTERS };
type Post = <Answer>(path: string, body: object, shape: z.ZodType<Answer>) => Promise<Answer>;

const COUNTERS = {
  async vllm(post: Post, prompt: object): Promise<number> {
    return (await post("/tokenize", prompt, z.object({ count: size }))).count;
  },
  async llamacpp(post: Post, prompt: object): Promise<number> {
    const written = await post("/apply-template", prompt, z.object({ prompt: z.string() }));
    const text = { content: written.prompt, add_special: true };
    const { tokens } = await post("/tokenize", text, z.object({ tokens: z.array(z.number()) }));
    return tokens.length;
  },
};

const known = new LRUCache<string, { facts?: Facts }>({ max: 16, ttl: REMEMBER_MS });

/** Undefined for any other server, and for one that does not answer, which a call then reports. */
export async function findEngine(endpoint: Served): Promise<Engine | undefined> {
  const { model, baseUrl, apiKey, think } = endpoint;
  const key = JSON.stringify([baseUrl, model, apiKey]);
  if (!known.has(key)) {
    try {
      known.set(key, { facts: await readFacts(endpoint) });
    } catch (error) {
      // A refusal is an answer. A server that is down, or still loading, is asked again next time.
      if (error instanceof HttpError && error.status < 500) known.set(key, {});
    }
  }
  const facts = known.get(key)?.facts;
  if (!facts) return undefined;

  const settings = think
    ? {}
    : { temperature: 0, chat_template_kwargs: { enable_thinking: false } };
  return {
    window: facts.window,
    weights: facts.weights,
    settings,
    count(messages, signal) {
      const post: Post = async (path, body, shape) => {
        const question = { apiKey, signal, body: { model, ...body } };
        const url = rootOf(baseUrl) + path;
        const answer = await askJson(url, { ...question, mostMegabytes: COUNT_MEGABYTES });
        const { data } = shape.safeParse(answer);
        if (data) return data;
        throw new Error(`its answer at ${path} is not a count of tokens`);
      };
      const { chat_template_kwargs } = settings;
      return COUNTERS[facts.kind](post, { messages, chat_template_kwargs });
    },
  };
}

async function readFacts({ model, baseUrl, apiKey }: Served): Promise<Facts | undefined> {
  const question = { apiKey, signal: AbortSignal.timeout(LOOK_TIMEOUT_MS) };
  const models = listing.safeParse(await askJson(`${baseUrl}/models`, question)).data?.data ?? [];
  const named = models.find(({ id }) => id === model);
  if (named?.owned_by === "vllm" && named.max_model_len) {
    // A gateway in front of it may pass on the list and not the count.
    const trial = { ...question, body: { model, prompt: "a" } };
    await askJson(`${rootOf(baseUrl)}/tokenize`, trial);
    return { kind: "vllm", window: named.max_model_len, weights: named.root ?? model };
  }

  // llama.cpp answers to any name while it serves one model.
  const served = named ?? models[0];
  if (served?.owned_by !== "llamacpp") return undefined;
  const url = `${rootOf(baseUrl)}/props?${new URLSearchParams({ model })}`;
  const props = llamaProps.safeParse(await askJson(url, question)).data;
  if (!props) return undefined;
  const weights = JSON.stringify([props.model_path, served.meta]);
  return { kind: "llamacpp", window: props.default_generation_settings.n_ctx, weights };
}

/** Both keep what is not part of OpenAI's API beside `/v1`. */
function rootOf(baseUrl: string): string {
  return baseUrl.replace(/\/v1$/, "");
}
