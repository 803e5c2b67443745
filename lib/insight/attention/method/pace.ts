// One small call shows whether a server gives log-probabilities, and how fast it is.
import type { OpenModel } from "@/lib/platform/models";
import { askRecall, OPENING } from "./recall";
import type { Call, Method, Reply } from "./types";

/** Answers end well before their limit. */
const USUAL_SHARE_OF_LIMIT = 0.25;
/** Each token costs about double once this many stand before it. */
const DOUBLING_TOKENS = 3000;
const CHARACTERS_A_TOKEN = 4;

export function pacingCall(model: OpenModel): Call {
  const racks = Array.from({ length: 12 }, (_, at) => `Rack ${at + 1} holds one server.`);
  const cue = { lead: "Rack 3 holds ", value: "one server" };
  const [call] = askRecall({ model, method: "logprobs" }, OPENING + racks.join(" "), cue).calls;
  return call as Call;
}

export function methodOf({ tokens }: Reply): Method {
  return tokens?.length ? "logprobs" : "sampling";
}

export async function timedChat({ model, request }: Call, signal?: AbortSignal): Promise<Reply> {
  const startedAt = Date.now();
  const reply = await model.chat({ ...request, signal });
  return { ...reply, durationMs: Date.now() - startedAt };
}

/** For each call, by its model's reply to the pacing call. A prompt's start is read only once. */
export function estimateMs(calls: Call[], paces: ReadonlyMap<OpenModel, Reply>): number[] {
  let last = "";
  return calls.map(({ model, request }) => {
    const text = model.name + request.messages.map(({ content }) => content).join("\n");
    let shared = 0;
    while (shared < text.length && text[shared] === last[shared]) shared += 1;
    last = text;

    const pace = paces.get(model);
    if (!pace) return 0;
    const { readMs = pace.durationMs / 2, writeMs = pace.durationMs / 2 } = pace;
    const read = model.countTokens(text.slice(shared));
    const written = request.maxTokens * USUAL_SHARE_OF_LIMIT;
    const ms =
      (read * readMs) / (pace.promptTokens || 1) +
      (written * writeMs) / (pace.completionTokens || 1);
    return ms * (1 + (read + shared / CHARACTERS_A_TOKEN) / DOUBLING_TOKENS);
  });
}
