import { Tokenizer } from "@huggingface/tokenizers";
import { escapeRegExp } from "@/lib/base";

/** `model_info` from a verbose /api/show. */
export type ModelInfo = Record<string, unknown>;
export type Count = (text: string) => number;
/** The size of each token, in bytes. */
export type Split = (text: string) => number[];

const CONTRACTIONS = "'(?:[sS]|[tT]|[rR][eE]|[vV][eE]|[mM]|[lL][lL]|[dD])";
const wordsAnd = (digits: string): string =>
  String.raw`${CONTRACTIONS}|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
const GPT2_WORDS = String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)`;

/** How Ollama splits text before merging, for each `tokenizer.ggml.pre` that has been measured. */
const SPLITS = new Map([
  ["llama-bpe", [wordsAnd(String.raw`\p{N}{1,3}`)]],
  ["qwen2", [wordsAnd(String.raw`\p{N}`)]],
  ["refact", [String.raw`\p{N}`, GPT2_WORDS]],
  ["default", [String.raw`[\p{P}$+<=>^~|]+`, GPT2_WORDS, String.raw`\p{N}+`, "[0-9][0-9][0-9]"]],
]);

/** Tokenizing blocks the server, and a megabyte takes seconds. */
const MAX_EXACT_LENGTH = 200_000;

const CONTROL = 3;
const USER_DEFINED = 4;

/** No tokenizer makes more than a token of each byte, plus one for a leading space. */
export const upperBound: Count = (text) => (text === "" ? 0 : Buffer.byteLength(text) + 1);

/** Rebuilds a byte-level BPE tokenizer. Undefined for any other kind. */
export function rebuildTokenizer(info: ModelInfo): Count | undefined {
  const split = rebuildSplitter(info);
  return (
    split && ((text) => (text.length > MAX_EXACT_LENGTH ? upperBound(text) : split(text).length))
  );
}

export function rebuildSplitter(info: ModelInfo): Split | undefined {
  const splits = SPLITS.get(String(info["tokenizer.ggml.pre"]));
  const tokens = listIn<string>(info, "tokens");
  const merges = listIn<string>(info, "merges");
  if (info["tokenizer.ggml.model"] !== "gpt2" || !splits || merges.length === 0) return undefined;

  const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
  const pretokenizers = [
    ...splits.map((pattern) => ({
      type: "Split",
      // JavaScript's idea of a space differs from Unicode's in two characters.
      pattern: {
        Regex: pattern.replaceAll("\\s", "\\p{White_Space}").replaceAll("\\S", "\\P{White_Space}"),
      },
      behavior: "Isolated",
      invert: false,
    })),
    { type: "ByteLevel", add_prefix_space: false, use_regex: false },
  ];
  const added = specialTokens(info).map((content) => ({
    id: vocab[content],
    content,
    special: true,
    normalized: false,
  }));
  const tokenizer = new Tokenizer(
    {
      model: {
        type: "BPE",
        vocab,
        merges,
        ignore_merges: info["tokenizer.ggml.pre"] === "llama-bpe",
      },
      added_tokens: added,
      pre_tokenizer: { type: "Sequence", pretokenizers },
      normalizer: null,
      post_processor: null,
      decoder: null,
    },
    {},
  );
  const special = new Set(specialTokens(info));
  // Any other token spells each of its bytes as one character.
  return (text) =>
    tokenizer.tokenize(text).map((it) => (special.has(it) ? Buffer.byteLength(it) : it.length));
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

function specialTokens(info: ModelInfo): string[] {
  const types = listIn<number>(info, "token_type");
  const isSpecial = (id: number): boolean => types[id] === CONTROL || types[id] === USER_DEFINED;
  return listIn<string>(info, "tokens").filter((token, id) => token !== "" && isSpecial(id));
}

function listIn<T>(info: ModelInfo, key: string): T[] {
  const value = info[`tokenizer.ggml.${key}`];
  return Array.isArray(value) ? (value as T[]) : [];
}
