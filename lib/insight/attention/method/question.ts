// A question becomes one scored call, or several sampled ones.
import { fieldsOf, tryJson } from "@/lib/base";
import type { ChatMessage, ChatModel } from "@/lib/platform/models";
import type { Call, Instrument, Method, Replies, Reply } from "./types";

export const SAMPLES = 10;
/** For the JSON around an answer. */
const FRAME_TOKENS = 32;
const THINKING_TOKENS = 1024;

export interface Question {
  method: Method;
  calls: Call[];
  /** The answer's field that counts, and the value that is looked for in it. */
  field: string;
  wanted: string;
  /** What the field holds before `wanted`. It is not scored. */
  lead: string;
}

interface Wording {
  messages: ChatMessage[];
  field: string;
  wanted: string;
  lead?: string;
  /** The values to choose among. Without them, the answer is free text. */
  options?: string[];
  /** Fields that the answer starts with. */
  given?: Record<string, string>;
}

export function ask({ model, method }: Instrument, wording: Wording): Question {
  const { messages, field, wanted, lead = "", options, given = {} } = wording;
  const whole = lead + wanted;
  const free = method === "sampling" ? { type: "string", maxLength: whole.length + 40 } : null;
  const properties = {
    ...Object.fromEntries(Object.entries(given).map(([key, value]) => [key, { const: value }])),
    [field]: options ? { enum: options } : (free ?? { const: whole }),
  };
  const schema = { type: "object", properties, required: Object.keys(properties) };
  const request = { messages, schema, maxTokens: answerRoom(model, whole) };
  const requests =
    method === "logprobs"
      ? [{ ...request, logprobs: true }]
      : Array.from({ length: SAMPLES }, (_, at) => ({ ...request, seed: at + 1 }));
  return { method, field, wanted, lead, calls: requests.map((it) => ({ model, request: it })) };
}

/** A model that is made to write what it did not expect may do so a byte at a time. */
export function answerRoom({ thinks }: ChatModel, wanted: string): number {
  return FRAME_TOKENS + Buffer.byteLength(JSON.stringify(wanted)) + (thinks ? THINKING_TOKENS : 0);
}

/** Undefined until all have come. */
export function repliesTo({ calls }: Question, replies: Replies): Reply[] | undefined {
  const found = calls.flatMap((call) => replies.get(call) ?? []);
  return found.length === calls.length ? found : undefined;
}

/** Empty for an answer that cannot be read. */
export function answerIn({ content }: Reply, { field }: Question): string {
  return String(fieldsOf(tryJson(content))[field] ?? "");
}
