// Sizes of prompts for a model whose tokenizer is on another machine.
import type { ChatMessage } from "../messages";
import type { ChatModel } from "../types";

type Counts = Pick<ChatModel, "countTokens" | "countPrompt">;

/** Up to four letters of a word with the space before them, up to four of a run of padding, or one character. */
const LIKELY_TOKEN = / ?[A-Za-z][a-z]{0,3}|([ -])\1{1,3}|[^]/gu;

/** What ends or begins a message in the common chat templates. */
const CONTROL_TOKEN = /<(?=[|｜][^\s<>]{1,40}[|｜]>|\/?s>|(?:start|end)_of_turn>)|\[(?=\/?INST\])/g;

/** No tokenizer needs more than a token for each byte. The rest is for what a provider adds. */
export const UPPER_BOUND = counting((text) => Buffer.byteLength(text), 1024, 32);

/**
 * High for prose, logs and code, but low for rare text such as random letters. So it serves only
 * to fill a prompt that the server will count exactly before it is sent.
 */
export const HIGH_ESTIMATE = counting(estimateTokens, 64, 8);

function estimateTokens(text: string): number {
  const furtherBytes = Buffer.byteLength(text) - [...text].length;
  return (text.match(LIKELY_TOKEN)?.length ?? 0) + furtherBytes;
}

function counting(count: Counts["countTokens"], perPrompt: number, perMessage: number): Counts {
  const countTokens = (text: string): number => count(neutralise(text));
  return {
    countTokens,
    countPrompt: (messages: ChatMessage[]) =>
      messages.reduce((sum, { content }) => sum + countTokens(content) + perMessage, perPrompt),
  };
}

/** Splits a control token with a space, so that a line of a log cannot end its message. */
export function neutralise(text: string): string {
  return text.replace(CONTROL_TOKEN, "$& ");
}
