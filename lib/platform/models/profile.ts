import type { ChatResponse, Ollama } from "ollama";
import { type Attention, attentionOf } from "./attention";
import { chatBody, type Target } from "./chat";
import type { ChatMessage } from "./messages";
import { countInTemplate, learnTemplate } from "./template";
import { beganThinking } from "./thinking";
import { chooseCounter, type Count, upperBound } from "./tokenizer/count";
import { createNeutraliser, type ModelInfo } from "./tokenizer/vocabulary";

/** What is learnt about a model once. The counters take text that is already neutralised. */
export interface Profile {
  trainedWindow: number;
  architecture: string;
  attention?: Attention;
  /** Because it was asked to and can, or because it cannot stop. */
  thinks: boolean;
  countsExactly: boolean;
  neutralise(text: string): string;
  countTokens: Count;
  countPrompt(messages: ChatMessage[]): number;
}

/** Short, but touching what tokenizers split differently. */
const SAMPLE: ChatMessage[] = [
  { role: "system", content: "DON'T touch /var/db:\n\n  it's 1234567 MB." },
  { role: "user", content: "保留两个备份 `rm -f *.gz`?" },
];

/** The sample must fit even when the caller's window is tiny. */
const SMALLEST_PROBE_WINDOW = 1024;

/** Allowances for a template that the server would not render. */
const BLIND_PROMPT_TOKENS = 256;
const BLIND_MESSAGE_TOKENS = 32;

/** Enough to tell an empty pair of thinking tags from the start of a thought. */
const OPENING_TOKENS = 6;

type Probed = ChatResponse & { _debug_info?: { rendered_template?: string } };

/** Probes at the caller's window, because Ollama loads the model again for each new one. */
export async function learnProfile(
  ollama: Ollama,
  model: string,
  { window, think = false }: { window: number; think?: boolean },
): Promise<Profile> {
  const request = { model, verbose: true };
  const shown = await ollama.show(request);
  const info = (shown.model_info ?? {}) as unknown as ModelInfo;
  const architecture = String(info["general.architecture"]);
  const trainedWindow = Number(info[`${architecture}.context_length`]) || Infinity;
  const probeWindow = Math.min(Math.max(window, SMALLEST_PROBE_WINDOW), trainedWindow);
  const direct: Target = { model, architecture, thinks: false, window: probeWindow };
  const canThink = shown.capabilities?.includes("thinking") ?? false;
  const thinks = canThink && (think || (await cannotStopThinking(ollama, direct)));
  const target = { ...direct, thinks };
  const probe = (messages: ChatMessage[], extra: object = {}): Promise<Probed> =>
    ollama.chat({ ...chatBody(target, messages, 1), ...extra, stream: false });

  const template = await learnTemplate(model, async (messages) => {
    const reply = await probe(messages, { _debug_render_only: true });
    return reply._debug_info?.rendered_template;
  });
  const trueCount = (await probe(SAMPLE)).prompt_eval_count ?? 0;
  const attention = attentionOf(info);
  const known = {
    trainedWindow,
    architecture,
    attention,
    thinks,
    neutralise: createNeutraliser(info),
  };

  if (template) {
    const countSample = (it: Count): number => countInTemplate(SAMPLE, template, it);
    const { count, start, isExact } = chooseCounter(info, countSample, trueCount);
    const countPrompt = (messages: ChatMessage[]): number =>
      start + countInTemplate(messages, template, count);
    return { ...known, countsExactly: isExact, countTokens: count, countPrompt };
  }

  const blind = BLIND_PROMPT_TOKENS + trueCount + upperBound(shown.system ?? "");
  const countPrompt = (messages: ChatMessage[]): number =>
    messages.reduce((sum, { content }) => sum + upperBound(content) + BLIND_MESSAGE_TOKENS, blind);
  return { ...known, countsExactly: false, countTokens: upperBound, countPrompt };
}

async function cannotStopThinking(ollama: Ollama, direct: Target): Promise<boolean> {
  const body = { ...chatBody(direct, SAMPLE, OPENING_TOKENS), stream: false as const };
  const renderOnly = { ...body, _debug_render_only: true };
  const rendered: Probed = await ollama.chat(renderOnly);
  return beganThinking(rendered._debug_info?.rendered_template ?? "", await ollama.chat(body));
}
