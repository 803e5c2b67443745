// Turns IBM's Granite 3 models from safetensors into GGUF.
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { type Tensor, value, type Value, writeGguf } from "./gguf";

const MOSTLY_16_BITS = 1;
const [NORMAL_TOKEN, CONTROL_TOKEN] = [1, 3];

const configSchema = z.object({
  num_hidden_layers: z.int(),
  max_position_embeddings: z.int(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  vocab_size: z.int(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
  rope_theta: z.number(),
  rms_norm_eps: z.number(),
  attention_multiplier: z.number(),
  embedding_multiplier: z.number(),
  residual_multiplier: z.number(),
  logits_scaling: z.number(),
});
type Config = z.output<typeof configSchema>;

const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string() })),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.string().or(z.array(z.string()).transform((pair) => pair.join(" ")))),
  }),
});

const storedTensors = z.record(
  z.string(),
  z.object({
    dtype: z.literal("BF16"),
    shape: z.array(z.int()),
    data_offsets: z.tuple([z.int(), z.int()]),
  }),
);

const TENSOR_NAMES: Record<string, string> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  post_attention_layernorm: "ffn_norm",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

/** The file is made as it is read, and so takes no room on the disk. */
export async function* graniteAsGguf(folder: string, weights: string[]): AsyncGenerator<Buffer> {
  const json = async (name: string): Promise<unknown> =>
    JSON.parse(await readFile(join(folder, name), "utf8"));
  const config = configSchema.parse(await json("config.json"));
  const vocabulary = describeVocabulary(
    tokenizerSchema.parse(await json("tokenizer.json")),
    config,
  );
  const tensors = await Promise.all(weights.map((name) => tensorsIn(join(folder, name), config)));
  yield* writeGguf({ ...describeShape(config), ...vocabulary }, tensors.flat());
}

function describeShape(config: Config): Record<string, Value> {
  const { whole, real, text } = value;
  return {
    "general.architecture": text("granite"),
    "general.file_type": whole(MOSTLY_16_BITS),
    "granite.block_count": whole(config.num_hidden_layers),
    "granite.context_length": whole(config.max_position_embeddings),
    "granite.embedding_length": whole(config.hidden_size),
    "granite.feed_forward_length": whole(config.intermediate_size),
    "granite.vocab_size": whole(config.vocab_size),
    "granite.attention.head_count": whole(config.num_attention_heads),
    "granite.attention.head_count_kv": whole(config.num_key_value_heads),
    "granite.attention.layer_norm_rms_epsilon": real(config.rms_norm_eps),
    "granite.attention.scale": real(config.attention_multiplier),
    "granite.rope.dimension_count": whole(config.hidden_size / config.num_attention_heads),
    "granite.rope.freq_base": real(config.rope_theta),
    "granite.embedding_scale": real(config.embedding_multiplier),
    "granite.residual_scale": real(config.residual_multiplier),
    "granite.logit_scale": real(config.logits_scaling),
  };
}

function describeVocabulary(
  { added_tokens, model }: z.output<typeof tokenizerSchema>,
  config: Config,
): Record<string, Value> {
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => NORMAL_TOKEN);
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content } of added_tokens) [tokens[id], types[id]] = [content, CONTROL_TOKEN];
  return {
    "tokenizer.ggml.model": value.text("gpt2"),
    "tokenizer.ggml.pre": value.text("refact"),
    "tokenizer.ggml.tokens": value.texts(tokens),
    "tokenizer.ggml.token_type": value.codes(types),
    "tokenizer.ggml.merges": value.texts(model.merges),
    "tokenizer.ggml.bos_token_id": value.whole(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": value.whole(config.eos_token_id),
    "tokenizer.ggml.add_bos_token": value.flag(false),
  };
}

/** A safetensors file is the length of a JSON header, that header, and then the tensors. */
async function tensorsIn(file: string, config: Config): Promise<Tensor[]> {
  const slice = (start: number, end: number): Promise<Buffer> =>
    buffer(createReadStream(file, { start, end: end - 1, highWaterMark: 1 << 24 }));
  const dataStart = 8 + Number((await slice(0, 8)).readBigUInt64LE());
  const { __metadata__, ...header } = JSON.parse(String(await slice(8, dataStart)));
  const heads: Record<string, number> = {
    q_proj: config.num_attention_heads,
    k_proj: config.num_key_value_heads,
  };

  return Object.entries(storedTensors.parse(header)).map(([stored, { shape, data_offsets }]) => {
    const [, layer, part = ""] = /(?:layers\.(\d+)\..*?)?(\w+)\.weight$/.exec(stored) ?? [];
    if (!TENSOR_NAMES[part]) throw new Error(`its tensor ${stored} is not known`);
    const isVector = shape.length === 1;
    return {
      name: `${layer ? `blk.${layer}.` : ""}${TENSOR_NAMES[part]}.weight`,
      shape,
      type: isVector ? "F32" : "BF16",
      async read() {
        const bytes = await slice(dataStart + data_offsets[0], dataStart + data_offsets[1]);
        if (isVector) return widen(bytes);
        return heads[part] ? interleave(bytes, shape[0] ?? 0, heads[part]) : bytes;
      },
    };
  });
}

/** A bfloat16 is the upper half of a float32. */
function widen(bytes: Buffer): Buffer {
  const halves = new Uint16Array(Uint8Array.from(bytes).buffer);
  return Buffer.from(Uint32Array.from(halves, (it) => it << 16).buffer);
}

/** The checkpoint keeps each head's rotary dimensions in two halves, and llama.cpp wants them in pairs. */
function interleave(bytes: Buffer, rows: number, heads: number): Buffer {
  const [rowBytes, perHead] = [bytes.length / rows, rows / heads];
  const reordered = Array.from({ length: rows }, (_, row) => {
    const inHead = row % perHead;
    const from = row - inHead + Math.floor(inHead / 2) + (inHead % 2) * (perHead / 2);
    return bytes.subarray(from * rowBytes, (from + 1) * rowBytes);
  });
  return Buffer.concat(reordered);
}
