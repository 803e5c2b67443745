import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { tryJson } from "@/lib/base";
import { SetupError } from "../setup-error";
import { graniteAsGguf } from "./granite";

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

interface Family {
  /** Always given: left to guess, Ollama picks a template that drops the system message. */
  chat: { template: string; parameters: { stop: string[] } };
  /** The template's name, and how the model's own template shows that it is this one. */
  format: { name: string; mark: RegExp };
  /** For an architecture that Ollama does not convert itself. */
  toGguf?(folder: string, weights: string[]): AsyncIterable<Buffer>;
}

const CHATML: Family = {
  chat: {
    template:
      "{{- range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n",
    parameters: { stop: ["<|im_end|>"] },
  },
  format: { name: "ChatML", mark: /^(?![^]*<\|im_sep\|>)[^]*<\|im_start\|>/ },
};

const GRANITE: Family = {
  chat: {
    template:
      "{{- range .Messages }}<|start_of_role|>{{ .Role }}<|end_of_role|>{{ .Content }}<|end_of_text|>\n{{ end }}<|start_of_role|>assistant<|end_of_role|>",
    parameters: { stop: ["<|end_of_text|>"] },
  },
  format: { name: "Granite's", mark: /<\|start_of_role\|>/ },
  toGguf: graniteAsGguf,
};

const FAMILIES = new Map([
  ["LlamaForCausalLM", CHATML],
  ["Qwen2ForCausalLM", CHATML],
  ["GraniteForCausalLM", GRANITE],
]);

const Config = z.object({ architectures: z.array(z.string()).default([]) });
const TokenizerConfig = z.object({ chat_template: z.unknown().default("") });
const Index = z.object({
  weight_map: z.record(z.string(), z.string().regex(/^[\w.-]+\.safetensors$/)),
});

interface ModelFolder extends Family {
  /** The names of the weight files, which need not be there yet. */
  weights: string[];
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
  const family = FAMILIES.get(architecture);
  if (!family) {
    throw cannotImport(label, `its architecture is ${architecture}, not Llama, Qwen2 or Granite`);
  }

  const template = has("chat_template.jinja")
    ? await readFile(join(folder, "chat_template.jinja"), "utf8")
    : JSON.stringify((await read("tokenizer_config.json", TokenizerConfig)).chat_template);
  if (!family.format.mark.test(template)) {
    const known = "the only one that Belay knows for its architecture";
    throw cannotImport(label, `its chat template is not ${family.format.name}, ${known}`);
  }

  const shards = has(INDEX) && Object.values((await read(INDEX, Index)).weight_map);
  return { ...family, weights: shards ? [...new Set(shards)] : ["model.safetensors"] };
}

export function cannotImport(label: string, reason: string): SetupError {
  return new SetupError(
    `${label} cannot be imported: ${reason}.`,
    "Set OLLAMA_MODEL to another model, or import this one with `ollama create` and set it to that name.",
  );
}
