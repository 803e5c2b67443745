// How a model is built to attend, as its own metadata says. Stored, so only add to it.
import { z } from "zod";
import type { ModelInfo } from "./tokenizer/vocabulary";

export const attentionSchema = z.object({
  kind: z.enum(["multi-head", "grouped-query", "multi-query", "latent"]),
  heads: z.number(),
  keyValueHeads: z.number(),
  /** How many tokens back some or all of its layers look. */
  slidingWindow: z.number().optional(),
});

export type Attention = z.output<typeof attentionSchema>;

/** Undefined where the metadata names no heads, as for a model that has no attention. */
export function attentionOf(info: ModelInfo): Attention | undefined {
  // Some models give a figure for each layer, with 0 for the layers that do not attend.
  const figure = (key: string): number => {
    const given = [info[`${String(info["general.architecture"])}.${key}`]].flat();
    return Math.max(0, ...given.filter((it) => typeof it === "number"));
  };
  const heads = figure("attention.head_count");
  if (heads === 0) return undefined;
  // The GGUF format leaves it out where each head has its own keys and values.
  const keyValueHeads = figure("attention.head_count_kv") || heads;
  const sharing = keyValueHeads === 1 ? "multi-query" : "grouped-query";
  const plain = keyValueHeads >= heads ? "multi-head" : sharing;
  const reach = figure("attention.sliding_window");
  return {
    kind: figure("attention.kv_lora_rank") > 0 ? "latent" : plain,
    heads,
    keyValueHeads,
    // A window that is as long as the model's context never slides.
    slidingWindow: reach > 0 && reach < (figure("context_length") || Infinity) ? reach : undefined,
  };
}
