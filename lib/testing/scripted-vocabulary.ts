import type { ModelInfo } from "@/lib/platform/models";

const SPECIAL = ["<|im_start|>", "<|im_end|>", "<think>"];
const SPACE = "Ġ";

/** A made-up byte-level vocabulary that cuts English into tokens of about three characters. */
export function scriptedVocabulary(): ModelInfo {
  const bytes = Array.from({ length: 0x144 - 0x21 }, (_, i) => String.fromCharCode(0x21 + i));
  const letters = [..."etaoinsrhldcumfpgwybvkxjqz"];
  const cross = (lefts: string[], rights: string[]) =>
    lefts.flatMap((left) => rights.map((right) => `${left} ${right}`));
  const joined = (merges: string[]) => merges.map((merge) => merge.replace(" ", ""));

  const pairs = cross(letters, letters);
  const common = joined(cross(letters.slice(0, 16), letters.slice(0, 16)));
  const triples = [...cross(common, letters), ...cross(letters, common)];
  const words = [...letters, ...joined(pairs), ...new Set(joined(triples))];
  const merges = [...pairs, ...triples, ...cross([SPACE], words)];
  const tokens = [...SPECIAL, ...bytes, ...new Set(joined(merges))];
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "qwen2",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": tokens.map((_, id) => (id < SPECIAL.length ? 3 : 1)),
    "tokenizer.ggml.merges": merges,
  };
}
