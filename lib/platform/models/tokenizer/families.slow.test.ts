// Each family's tokenizer, inside a model of a few kilobytes, against what a real Ollama counts.
import { createHash } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Ollama } from "ollama";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startRealOllama, TEST_MODEL } from "@/lib/testing/real-ollama";
import { value, writeGguf } from "../install/gguf";
import { learnProfile } from "../profile";
import { rebuildSplitter } from "./rebuild";
import { DIFFER_BY_ENGINE, WORD_PATTERNS } from "./word-patterns";

const TEXTS = [
  "Don't restart nginx; it's the shop's only server. WE'LL keep 2 backups for 1234567 days.\n\n",
  "    if (fileCount >= 10_000) {\r\n\t\treturn readHTTPConfig('/etc/app/main.conf');\n    }\n//\n",
  "find var/log -name '*.gz' -mtime +7 -delete && echo $HOME=~/x | tee -a `date +%F`   \n",
  "不要删除数据库，保留两个备份。データを消さないで。Größe: 3,5 GB — été 🙂 नमस्ते\n",
];
const CONTROLS = ["<s>", "</s>", "<|end|>"];
const TEMPLATE = "{{ range .Messages }}{{ .Role }}\n{{ .Content }}<|end|>{{ end }}assistant\n";
const BYTES = Array.from({ length: 256 }, (_, byte) => byte);

/** Merges that cross every kind of boundary, so that a wrong pattern changes the count. */
function train(texts: string[][]): [string, string][] {
  const merges: [string, string][] = [];
  for (let turn = 0; turn < 260; turn++) {
    const text = texts[turn % texts.length]!;
    const at = (turn * 7919) % (text.length - 1);
    const [left, right] = [text[at]!, text[at + 1]!];
    merges.push([left, right]);
    for (const it of texts)
      for (let i = 0; i < it.length; i++)
        if (it[i] === left && it[i + 1] === right) it.splice(i, 2, left + right);
    if (text.length < 8) texts.splice(texts.indexOf(text), 1);
  }
  return merges;
}

function byteLevel(pre: string) {
  const isShown = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const hidden = BYTES.filter((byte) => !isShown(byte));
  const letters = BYTES.map((it) =>
    String.fromCharCode(isShown(it) ? it : 256 + hidden.indexOf(it)),
  );
  const merges = train(TEXTS.map((text) => [...Buffer.from(text)].map((byte) => letters[byte]!)));
  const tokens = [...new Set([...CONTROLS, ...letters, ...merges.map((it) => it.join(""))])];
  const own = { pre: value.text(pre), merges: value.texts(merges.map((it) => it.join(" "))) };
  return { tokens, own: { ...own, model: value.text("gpt2") } };
}

function sentencePiece(addsSpace: boolean) {
  const texts = TEXTS.map((text) => [...text.replaceAll(" ", "▁")]);
  const letters = texts.flat().filter((it) => it !== "🙂");
  const bytes = BYTES.map((it) => `<0x${it.toString(16).toUpperCase().padStart(2, "0")}>`);
  const merged = train(texts).map((it) => it.join(""));
  const tokens = [...new Set([...CONTROLS, ...bytes, ...merged, ...letters])];
  const scores = value.reals(tokens.map((_, id) => -id));
  const own = { model: value.text("llama"), scores, add_space_prefix: value.flag(addsSpace) };
  return { tokens, own };
}

let server: Awaited<ReturnType<typeof startRealOllama>>;
beforeAll(async () => {
  server = await startRealOllama(TEST_MODEL, mkdtempSync(join(tmpdir(), "belay-")));
}, 60_000);
afterAll(() => server.stop());

/** Creates a one-layer model of zeros around the vocabulary, and counts each text both ways. */
async function compare(model: string, { tokens, own }: { tokens: string[]; own: object }) {
  const { whole, real, text, texts, codes } = value;
  const typeOf = (it: string) => (CONTROLS.includes(it) ? 3 : it.startsWith("<0x") ? 6 : 1);
  const vocabulary = { ...own, tokens: texts(tokens), token_type: codes(tokens.map(typeOf)) };
  const ends = { bos_token_id: whole(0), eos_token_id: whole(1), unknown_token_id: whole(1) };
  const shape = {
    ...{ block_count: whole(1), context_length: whole(2048), embedding_length: whole(32) },
    ...{ feed_forward_length: whole(32), "attention.head_count": whole(1) },
    "attention.layer_norm_rms_epsilon": real(1e-5),
  };
  const under = (prefix: string, keys: object) =>
    Object.fromEntries(Object.entries(keys).map(([key, it]) => [prefix + key, it]));
  const zeros = (name: string, ...sizes: number[]) => ({
    ...{ name: `${name}.weight`, shape: sizes, type: "F32" as const },
    read: async () => Buffer.alloc(sizes.reduce((a, b) => a * b, 4)),
  });
  const squares = "attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down".split(" ");
  const file = await buffer(
    writeGguf(
      {
        "general.architecture": text("llama"),
        ...under("llama.", shape),
        ...under("tokenizer.ggml.", { ...vocabulary, ...ends }),
      },
      [
        zeros("token_embd", tokens.length, 32),
        ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((it) => zeros(it, 32)),
        ...squares.map((it) => zeros(`blk.0.${it}`, 32, 32)),
      ],
    ),
  );
  const digest = `sha256:${createHash("sha256").update(file).digest("hex")}`;
  await fetch(`${server.url}/api/blobs/${digest}`, { method: "POST", body: file });
  const ollama = new Ollama({ host: server.url });
  await ollama.create({ model, files: { "model.gguf": digest }, template: TEMPLATE });

  const profile = await learnProfile(ollama, model, { window: 2048 });
  const [counted, truth] = [[], []];
  for (const content of [...TEXTS, TEXTS.join(" ").toUpperCase()]) {
    const messages = [{ role: "user" as const, content }];
    const options = { num_ctx: 2048, num_predict: 1 };
    counted.push(profile.countPrompt(messages));
    truth.push((await ollama.chat({ model, messages, options })).prompt_eval_count);
  }
  const info = (await ollama.show({ model, verbose: true })).model_info;
  await ollama.generate({ model, keep_alive: 0 });
  return { isExact: profile.countsExactly, counted, truth, info };
}

// Ollama knows qwen35 only in its own engine, which takes no model as small as this.
const names = [...WORD_PATTERNS.keys()].filter(
  (it) => it !== "qwen35" && !DIFFER_BY_ENGINE.includes(it),
);

test.each(names)("a byte-level tokenizer that cuts words as %s is exact", async (name) => {
  const { isExact, counted, truth } = await compare(name, byteLevel(name));
  expect([isExact, counted]).toEqual([true, truth]);
});

test.each([true, false])("SentencePiece is exact, with a leading space: %s", async (addsSpace) => {
  const { isExact, counted, truth, info } = await compare("pieces", sentencePiece(addsSpace));
  expect([isExact, counted]).toEqual([true, truth]);
  const text = TEXTS.join("<|end|>");
  expect(rebuildSplitter(info)!(text).reduce((a, b) => a + b)).toBe(Buffer.byteLength(text));
});

test.each(["falcon", "deepseek-coder", "viking", ...DIFFER_BY_ENGINE])(
  "%s is counted on the high side",
  async (name) => {
    const { isExact, counted, truth } = await compare(name, byteLevel(name));
    expect(isExact).toBe(false);
    counted.forEach((count, at) => expect(count).toBeGreaterThanOrEqual(truth[at]));
  },
);
