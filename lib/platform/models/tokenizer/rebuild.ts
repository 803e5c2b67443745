// Rebuilds a model's tokenizer from the vocabulary in its file: byte-level BPE, or SentencePiece.
import { Tokenizer } from "@huggingface/tokenizers";
import { listIn, type ModelInfo, specialTokens } from "./vocabulary";
import { TAKES_WHOLE_WORDS, WORD_PATTERNS, wordPatternName } from "./word-patterns";

/** The size of each token, in bytes. */
export type Split = (text: string) => number[];

/** How SentencePiece writes a space. */
const SPACE = "▁";
const ONE_BYTE = /^<0x[0-9A-F]{2}>$/;

/** Undefined for another kind of tokenizer, and for a byte-level one whose patterns are not known. */
export function rebuildSplitter(
  info: ModelInfo,
  patterns: string[] | undefined = WORD_PATTERNS.get(wordPatternName(info)),
): Split | undefined {
  const kind = info["tokenizer.ggml.model"];
  if (kind === "llama" && listIn(info, "scores").length > 0) return sentencePiece(info);
  if (kind === "gpt2" && listIn(info, "merges").length > 0 && patterns)
    return byteLevel(info, patterns);
  return undefined;
}

function byteLevel(info: ModelInfo, patterns: string[]): Split {
  const pretokenizers = [
    ...patterns.map((pattern) => ({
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
  const merging = {
    merges: listIn(info, "merges"),
    ignore_merges: TAKES_WHOLE_WORDS.includes(wordPatternName(info)),
  };
  const tokenizer = assemble(info, merging, { pre_tokenizer: { type: "Sequence", pretokenizers } });
  const special = new Set(specialTokens(info));
  // Any other token spells each of its bytes as one character.
  return (text) =>
    tokenizer.tokenize(text).map((it) => (special.has(it) ? Buffer.byteLength(it) : it.length));
}

function sentencePiece(info: ModelInfo): Split {
  // Gemma's files may leave it unsaid that they add none.
  const addsSpace =
    info["tokenizer.ggml.add_space_prefix"] ?? !/^gemma/.test(String(info["general.architecture"]));
  const normalizers = [
    ...(addsSpace ? [{ type: "Prepend", prepend: SPACE }] : []),
    { type: "Replace", pattern: { String: " " }, content: SPACE },
  ];
  const merging = { merges: mergesByScore(info), byte_fallback: true };
  const tokenizer = assemble(info, merging, { normalizer: { type: "Sequence", normalizers } });
  const special = new Set(specialTokens(info));
  return (text) =>
    tokenizer.tokenize(text).map((token, at, all) => {
      if (special.has(token)) return Buffer.byteLength(token);
      const size = ONE_BYTE.test(token) ? 1 : Buffer.byteLength(token.replaceAll(SPACE, " "));
      const hasAddedSpace = addsSpace && (at === 0 || special.has(all[at - 1] ?? ""));
      return hasAddedSpace ? size - 1 : size;
    });
}

/** SentencePiece joins the two neighbours that make the token with the highest score. */
function mergesByScore(info: ModelInfo): [string, string][] {
  const [tokens, scores] = [listIn<string>(info, "tokens"), listIn<number>(info, "scores")];
  const known = new Set(tokens);
  const isPart = (text: string): boolean => known.has(text) || /^.$/su.test(text);
  return tokens
    .map((token, id) => ({ token, score: scores[id] ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .flatMap(({ token }) => cutsOf(token).filter((halves) => halves.every(isPart)));
}

function cutsOf(token: string): [string, string][] {
  return [...token.matchAll(/./gsu)]
    .slice(1)
    .map(({ index }) => [token.slice(0, index), token.slice(index)]);
}

function assemble(info: ModelInfo, merging: object, stages: object): Tokenizer {
  const vocab = Object.fromEntries(listIn<string>(info, "tokens").map((token, id) => [token, id]));
  const added = specialTokens(info).map((content) => ({
    id: vocab[content],
    content,
    special: true,
    normalized: false,
  }));
  const none = { normalizer: null, pre_tokenizer: null, post_processor: null, decoder: null };
  const model = { type: "BPE", vocab, ...merging };
  return new Tokenizer({ ...none, ...stages, model, added_tokens: added }, {});
}
