import type { Attention } from "./attention";
import type { ChatMessage, ChatReply } from "./messages";

export type HostedProvider = "anthropic" | "openai";

export interface ChatRequest {
  messages: ChatMessage[];
  /** The JSON schema that the answer must follow. */
  schema: Record<string, unknown>;
  maxTokens: number;
  /** Asks for the odds of each token of the answer. */
  logprobs?: boolean;
  /** Draws an answer by its odds, the same for the same seed, in place of the likeliest. */
  seed?: number;
  signal?: AbortSignal;
}

/** A model with a fixed window. It never lets the server cut a prompt. */
export interface ChatModel {
  name: string;
  /** Left out for a model in Ollama. */
  provider?: HostedProvider;
  /** The window in force, in tokens. */
  window: number;
  /** Whether the model thinks before it answers, and so needs more room for the answer. */
  thinks: boolean;
  /** False when counts are too high on purpose, because the model's tokenizer is not at hand. */
  countsExactly: boolean;
  countTokens(text: string): number;
  /** The size of the whole prompt, with the chat template around the messages. */
  countPrompt(messages: ChatMessage[]): number;
  /** The most that the prompt can be billed as, where `countPrompt` could be less. */
  boundPrompt?(messages: ChatMessage[]): number;
  /** Throws a `BelayError`: `invalid` when the prompt overflows, else `unavailable`. */
  chat(request: ChatRequest): Promise<ChatReply>;
}

export interface OpenModel extends ChatModel {
  /** Changes whenever the weights do, as far as the server tells. */
  digest: string;
  /** Missing where the server does not say. */
  attention?: Attention;
  /** Has the server read the start of a prompt now, so that its prefix cache holds it. */
  sendAhead(prefix: ChatMessage[], signal?: AbortSignal): Promise<void>;
}

export interface Embedder {
  name: string;
  /** Vectors can be compared only if this is the same. */
  digest: string;
  /** A unit vector for the whole text, however long it is. */
  embed(text: string): Promise<Float32Array>;
}

export interface ModelOptions {
  /** An installed model. Left out, it is the planner's. */
  name?: string;
  /** Null to suit the model. Clamped to the length that the model was trained for. */
  window: number | null;
  /** The digests of models that make good use of a large window, however small they are. */
  capable?: string[];
  /** Lets a model think first if it can. Otherwise only one that cannot stop does so. */
  think?: boolean;
  /** For one whole answer. */
  timeoutMs: number;
  /** How long the model stays in memory after a call. Null for good; unset, Ollama decides. */
  keepLoadedMinutes?: number | null;
}

/** Plain data, shown on pages and by `belay doctor`. */
export type ModelStatus =
  | { state: "off" }
  | { state: "starting" }
  /** Nothing is downloaded until someone says yes to `offer`, which states what and how much. */
  | { state: "needs_consent"; problem: string; offer: string }
  | { state: "installing"; step: string; doneBytes?: number; totalBytes?: number }
  | { state: "failed"; problem: string; remedy: string; canInstall: boolean }
  /** A hosted planner has no `ollamaVersion`. It counts as ready, as only a paid call could tell. */
  | { state: "ready"; model: string; url: string; ollamaVersion?: string; weak: boolean };

/** A planner that needs no Ollama. */
export interface HostedPlanner {
  model: string;
  baseUrl: string;
}

export interface ListedModel {
  name: string;
  digest: string;
  weak: boolean;
}

/** Finds, starts or installs Ollama and the planner's model. */
export interface ModelService {
  /** Of the planner, wherever it is. */
  status(): ModelStatus;
  /** Returns a function that unsubscribes. */
  onChange(listener: (status: ModelStatus) => void): () => void;
  /** Looks again, starting Ollama if it can. Downloads nothing and never rejects. */
  refresh(): Promise<ModelStatus>;
  /** The user's yes. Resolves when the install has ended either way; never rejects. */
  install(): Promise<ModelStatus>;
  /** Waits out a start or an install, then gives a model in Ollama or throws an `unavailable` error. */
  open(options: ModelOptions, signal?: AbortSignal): Promise<OpenModel>;
  /** Where Ollama answers, even with no planner installed, or an `unavailable` error. */
  address(): Promise<string>;
  /** The chat models on Ollama's own machine. Empty while there is no Ollama. */
  list(): Promise<ListedModel[]>;
  /** One of those, or an `unavailable` error. */
  find(name: string): Promise<ListedModel>;
  /** Plans with this installed or hosted model from the next look on, whatever OLLAMA_MODEL says. */
  prefer(planner: string | HostedPlanner | null): void;
  /** Undefined when there is none. Throws an `unavailable` error for one that cannot be used. */
  embedder(options: Pick<ModelOptions, "keepLoadedMinutes">): Promise<Embedder | undefined>;
  /** Ends any download, and the Ollama that Belay started. */
  stop(): Promise<void>;
}
