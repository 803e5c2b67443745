// A model's tokens, as Ollama shows them.
import { escapeRegExp } from "@/lib/base";

/** `model_info` from a verbose /api/show. */
export type ModelInfo = Record<string, unknown>;

const CONTROL = 3;
const USER_DEFINED = 4;

export function listIn<T>(info: ModelInfo, key: string): T[] {
  const value = info[`tokenizer.ggml.${key}`];
  return Array.isArray(value) ? (value as T[]) : [];
}

/** The tokens that are found in a text before anything else is, such as `<|im_end|>`. */
export function specialTokens(info: ModelInfo): string[] {
  const types = listIn<number>(info, "token_type");
  const isSpecial = (id: number): boolean => types[id] === CONTROL || types[id] === USER_DEFINED;
  return listIn<string>(info, "tokens").filter((token, id) => token !== "" && isSpecial(id));
}

/**
 * Ollama reads `<|im_end|>` inside a message as the real end of it, so a log line could pose as
 * the system. A space after the bracket makes it plain text.
 */
export function createNeutraliser(info: ModelInfo): (text: string) => string {
  const known = specialTokens(info)
    .filter((token) => /^[<[]./.test(token))
    .map(escapeRegExp);
  const opening = new RegExp(`(?=${[String.raw`<\|\w{1,64}\|>`, ...known].join("|")})[<[]`, "g");
  return (text) => text.replace(opening, "$& ");
}
