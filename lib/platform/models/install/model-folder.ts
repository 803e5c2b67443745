import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { tryJson } from "@/lib/base";
import { SetupError } from "../setup-error";

const INDEX = "model.safetensors.index.json";
const REQUIRED = ["config.json", "tokenizer.json", "tokenizer_config.json"];

/** The small files beside the weights. */
export const DESCRIPTION_FILES = [
  ...REQUIRED,
  "generation_config.json",
  "special_tokens_map.json",
  "chat_template.jinja",
  INDEX,
];

const ARCHITECTURES = ["LlamaForCausalLM", "Qwen2ForCausalLM"];

const CHATML = {
  template:
    "{{- range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n",
  parameters: { stop: ["<|im_end|>"] },
};

const Config = z.object({ architectures: z.array(z.string()).default([]) });
const TokenizerConfig = z.object({ chat_template: z.unknown().default("") });
const Index = z.object({
  weight_map: z.record(z.string(), z.string().regex(/^[\w.-]+\.safetensors$/)),
});

interface ModelFolder {
  /** The names of the weight files, which need not be there yet. */
  weights: string[];
  /** Always given: left to guess, Ollama picks a template that drops the system message. */
  chat: typeof CHATML;
}

/** Reads a model's description, and refuses what would not import or chat correctly. */
export async function readModelFolder(folder: string, label: string): Promise<ModelFolder> {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const read = async <T>(name: string, shape: z.ZodType<T>): Promise<T> => {
    const parsed = shape.safeParse(tryJson(await readFile(join(folder, name), "utf8")));
    if (parsed.success) return parsed.data;
    throw cannotImport(label, `its ${name} is damaged`);
  };

  if (!existsSync(folder)) throw cannotImport(label, "there is no such folder");
  const missing = REQUIRED.find((name) => !has(name));
  if (missing) throw cannotImport(label, `it has no ${missing}`);

  const [architecture = "not stated"] = (await read("config.json", Config)).architectures;
  if (!ARCHITECTURES.includes(architecture)) {
    throw cannotImport(label, `its architecture is ${architecture}, not Llama or Qwen2`);
  }

  const template = has("chat_template.jinja")
    ? await readFile(join(folder, "chat_template.jinja"), "utf8")
    : JSON.stringify((await read("tokenizer_config.json", TokenizerConfig)).chat_template);
  if (!template.includes("<|im_start|>") || template.includes("<|im_sep|>")) {
    throw cannotImport(label, "its chat template is not ChatML, the only one that Belay knows");
  }

  const shards = has(INDEX) && Object.values((await read(INDEX, Index)).weight_map);
  return { weights: shards ? [...new Set(shards)] : ["model.safetensors"], chat: CHATML };
}

export function cannotImport(label: string, reason: string): SetupError {
  return new SetupError(
    `${label} cannot be imported: ${reason}.`,
    "Set OLLAMA_MODEL to another model, or import this one with `ollama create` and set it to that name.",
  );
}
