// Reads token counts from an answer as it passes.
import { fieldsOf } from "@/lib/base";
import type { Body } from "./prompt";

interface Usage {
  promptTokens: number | null;
  completionTokens: number | null;
}

/** Enough to hold a count that the end of a chunk has parted. */
const TAIL_BYTES = 64;
// Inside a JSON string a quote has a backslash before it, so no answer can pose as a count.
const PROMPT = /[{,]"(?:prompt_eval_count|prompt_tokens|input_tokens)":(\d{1,9})\b/g;
const COMPLETION = /[{,]"(?:eval_count|completion_tokens|output_tokens)":(\d{1,9})\b/g;

export class UsageReader {
  private tail = "";
  readonly usage: Usage = { promptTokens: null, completionTokens: null };

  async *watch(chunks: AsyncIterable<Buffer> | Buffer[]): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      yield chunk;
      const text = this.tail + chunk.toString("latin1");
      this.usage.promptTokens = lastNumber(text, PROMPT) ?? this.usage.promptTokens;
      this.usage.completionTokens = lastNumber(text, COMPLETION) ?? this.usage.completionTokens;
      this.tail = text.slice(-TAIL_BYTES);
    }
  }
}

function lastNumber(text: string, pattern: RegExp): number | undefined {
  const digits = [...text.matchAll(pattern)].at(-1)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** An OpenAI-style chat stream holds no counts unless it is asked for them. */
export function lacksUsage(path: string, body: Body): boolean {
  const isAsked = fieldsOf(body.stream_options).include_usage === true;
  return path === "/v1/chat/completions" && body.stream === true && !isAsked;
}

/** Takes out the event that the client did not ask for. Many break on its empty `choices`. */
export async function* withoutUsageEvent(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pending = "";
  for await (const chunk of chunks) {
    const events = (pending + chunk.toString("latin1")).split(/(?<=\n\n)/);
    pending = events.at(-1)?.endsWith("\n\n") ? "" : (events.pop() ?? "");
    const kept = events.filter((event) => !event.includes(',"choices":[],"usage":'));
    if (kept.length > 0) yield Buffer.from(kept.join(""), "latin1");
  }
  if (pending) yield Buffer.from(pending, "latin1");
}
