// A byte-level tokenizer first cuts text into words. A model's file only names how, so the patterns are here.
import type { ModelInfo } from "./vocabulary";

const { raw } = String;
const CONTRACTION = "'(?:[sS]|[tT]|[rR][eE]|[vV][eE]|[mM]|[lL][lL]|[dD])";
const LEAD = raw`[^\r\n\p{L}\p{N}]?`;
const SPACES = raw`\s*[\r\n]+|\s+(?!\S)|\s+`;
const [ONE_DIGIT, THREE_DIGITS] = [raw`\p{N}`, raw`\p{N}{1,3}`];
const GPT2 = raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)`;

function wholeWords(digits: string, marks = ""): string {
  return raw`${CONTRACTION}|${LEAD}[\p{L}${marks}]+|${digits}| ?[^\s\p{L}${marks}\p{N}]+[\r\n]*|${SPACES}`;
}

/** Cuts `camelCase` too. */
function casedWords(digits: string, ending = ""): string {
  const [upper, lower] = [raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`, raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`];
  const word = `${LEAD}(?:${upper}*${lower}+|${upper}+${lower}*)${ending}`;
  return raw`${word}|${digits}| ?[^\s\p{L}\p{N}]+[\r\n/]*|${SPACES}`;
}

const DEEPSEEK_WORDS = raw`[!-/:-@\[-\x60{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|${SPACES}`;

/** It cuts at every mark and digit, so it makes about as many tokens as any other, or more. */
export const FINE_WORDS = [raw`[\p{P}\p{S}]`, ONE_DIGIT, GPT2];

/** The values of `tokenizer.ggml.pre`, and the patterns that each applies in turn. */
export const WORD_PATTERNS = new Map(
  Object.entries({
    default: [raw`[\p{P}$+<=>^~|]+`, GPT2, raw`\p{N}+`, "[0-9][0-9][0-9]"],
    "gpt-2 phi-2 mpt olmo": [GPT2],
    "refact starcoder command-r smollm exaone": [ONE_DIGIT, GPT2],
    "llama-bpe llama3 falcon3 dbrx smaug-bpe chatglm-bpe glm4": [wholeWords(THREE_DIGITS)],
    "qwen2 deepseek-r1-qwen stablelm2": [wholeWords(ONE_DIGIT)],
    qwen35: [wholeWords(ONE_DIGIT, raw`\p{M}`)],
    tekken: [casedWords(ONE_DIGIT)],
    "gpt-4o llama4": [casedWords(THREE_DIGITS, `(?:${CONTRACTION})?`)],
    "deepseek-v3": [THREE_DIGITS, "[一-龥぀-ゟ゠-ヿ]+", DEEPSEEK_WORDS],
  }).flatMap(([names, patterns]) => names.split(" ").map((name) => [name, patterns] as const)),
);

/** For these, Ollama's own engine goes by the architecture, whatever the file says. */
const BY_ARCHITECTURE: Record<string, string> = { gptoss: "gpt-4o", mistral3: "tekken" };

/** llama.cpp only approximates these patterns, and then cuts some scripts and signs into more words. */
export const DIFFER_BY_ENGINE = ["tekken", "gpt-4o", "llama4", "deepseek-v3"];

/** In these, a word that is itself a token is never built up from its parts. */
export const TAKES_WHOLE_WORDS = ["llama-bpe", "llama3", "falcon3", "tekken"];

export function wordPatternName(info: ModelInfo): string {
  const named = info["tokenizer.ggml.pre"] ?? "default";
  return BY_ARCHITECTURE[String(info["general.architecture"])] ?? String(named);
}
