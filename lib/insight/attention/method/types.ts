import type { ChatReply, ChatRequest, OpenModel } from "@/lib/platform/models";

/** `sampling` is for a server that gives no log-probabilities. */
export type Method = "logprobs" | "sampling";

export interface Instrument {
  model: OpenModel;
  method: Method;
}

export interface Call {
  model: OpenModel;
  request: Omit<ChatRequest, "signal">;
}

export interface Reply extends ChatReply {
  durationMs: number;
}

export type Replies = ReadonlyMap<Call, Reply>;

/** All calls are known at the start, so any experiment can be estimated, cached and resumed. */
export interface Experiment<Result> {
  /** In the order that makes most of the server's prefix cache. */
  calls: Call[];
  /** What the replies so far show. */
  read(replies: Replies): Result | Promise<Result>;
}
