import { z } from "zod";
import { chatReplySchema, type ChatRequest, type OpenModel } from "@/lib/platform/models";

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

export const replySchema = chatReplySchema.extend({ durationMs: z.number() });
export type Reply = z.output<typeof replySchema>;

export type Replies = ReadonlyMap<Call, Reply>;

/** All calls are known at the start, so any experiment can be estimated, cached and resumed. */
export interface Experiment<Result> {
  /** In the order that makes most of the server's prefix cache. */
  calls: Call[];
  /** What the replies so far show. */
  read(replies: Replies): Result | Promise<Result>;
}
