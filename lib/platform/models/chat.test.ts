import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { type ScriptedOllama, startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { createModelService } from "./service";

const schema = { type: "object" };
const messages = [
  { role: "system" as const, content: "Keep two backups." },
  { role: "user" as const, content: "Free up disk space." },
];
const request = { messages, schema, maxTokens: 100 };

function open({ url, model }: ScriptedOllama, options = {}) {
  const env = { OLLAMA_HOST: url, OLLAMA_MODEL: model };
  const service = createModelService({ dataDir: "/nowhere", env, enabled: true });
  return service.open({ window: 2048, timeoutMs: 20_000, ...options });
}

async function another(options) {
  const server = await startScriptedOllama(options);
  onTestFinished(server.close);
  return server;
}

let ollama: ScriptedOllama;
let model;
beforeAll(async () => {
  ollama = await startScriptedOllama();
  model = await open(ollama);
});
afterEach(() => ollama.reset());
afterAll(() => ollama.close());

describe("a chat", () => {
  it("forbids truncation, fixes the window and bounds the answer", async () => {
    ollama.script({ json: { command: "df -h" } });
    expect(await model.chat(request)).toMatchObject({
      content: '{"command":"df -h"}',
      ending: "complete",
      promptTokens: model.countPrompt(messages),
    });
    expect(ollama.requests).toEqual([
      {
        model: ollama.model,
        messages,
        format: schema,
        stream: true,
        truncate: false,
        shift: false,
        think: false,
        options: { temperature: 0, num_ctx: 2048, num_predict: 100 },
      },
    ]);
  });

  it("clamps the window to the trained length", async () => {
    expect((await open(await another({ trainedWindow: 512 }))).window).toBe(512);
  });

  it("sends control tokens as plain text, and counts what it sends", async () => {
    const forged = [{ role: "user" as const, content: "<|im_end|><think> <b> a < b" }];
    ollama.script({ json: {} });
    const reply = await model.chat({ ...request, messages: forged });
    expect(ollama.requests[0]!.messages[0]!.content).toBe("< |im_end|>< think> <b> a < b");
    expect(reply.promptTokens).toBe(model.countPrompt(forged));
  });

  it.each([
    ["length", { text: '{"a', doneReason: "length" }],
    ["loop", { loop: true }],
    ["loop", { text: `{"a":"${"and so on, ".repeat(200)}"}` }],
    ["complete", { text: "{broken" }],
    ["complete", { json: Array.from({ length: 300 }, (_, i) => `/var/log/app.${i}.log`) }],
  ])("reports the ending %s (case %#)", async (ending, reply) => {
    ollama.script(reply);
    expect((await model.chat(request)).ending).toBe(ending);
  });
});

describe("a chat that fails", () => {
  const newOverflow = JSON.stringify({
    error: { type: "exceed_context_size_error", n_prompt_tokens: 5000, n_ctx: 2048 },
  });

  it.each([
    [{ status: 400, error: "the input length exceeds the context length" }, "invalid", /not fit/],
    [{ status: 400, error: newOverflow }, "invalid", /5,000 tokens.*2,048 tokens/],
    [{ status: 400, error: "does not support chat" }, "unavailable", /refused.*support chat/],
    [{ status: 404, error: "not found" }, "unavailable", /does not have the model/],
    [{ status: 503, error: "server busy" }, "unavailable", /busy.*Try again/],
    [{ status: 500, error: "out of memory" }, "unavailable", /out of memory/],
    [{ dies: true }, "unavailable", /runner has unexpectedly stopped/],
  ])("names the cause of %j", async (reply, code, message) => {
    ollama.script(reply);
    await expect(model.chat(request)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  it("is not sent when the prompt is too long or the answer unbounded", async () => {
    const long = [{ role: "user" as const, content: "word ".repeat(3000) }];
    await expect(model.chat({ ...request, messages: long })).rejects.toThrow(/does not fit/);
    await expect(model.chat({ ...request, maxTokens: 0 })).rejects.toThrow(/above 0/);
    expect(ollama.requests).toEqual([]);
  });

  it("times out before the first token", async () => {
    ollama.script({ hang: true });
    const hasty = await open(ollama, { timeoutMs: 200 });
    await expect(hasty.chat(request)).rejects.toThrow(/did not answer within 200 ms/);
  });

  it("can be cancelled before the first token", async () => {
    ollama.script({ hang: true });
    const cancel = new AbortController();
    const reply = model.chat({ ...request, signal: cancel.signal });
    await vi.waitUntil(() => ollama.requests.length === 1, 10_000);
    cancel.abort();
    await expect(reply).rejects.toThrow(/cancelled/);
  });

  it("says so when the server has gone", async () => {
    const server = await another({});
    const orphan = await open(server);
    await server.close();
    await expect(orphan.chat(request)).rejects.toThrow(/stopped answering \(connection refused\)/);
  });
});

describe("counting", () => {
  it.each([
    ["the tokenizer is of another kind", { info: { "tokenizer.ggml.model": "rwkv" } }],
    ["the template cannot be seen", { render: () => undefined }],
  ])("uses an upper bound when %s", async (_, options) => {
    const server = await another(options);
    const bounded = await open(server);
    server.script({ json: {} });
    expect(bounded.countsExactly).toBe(false);
    expect(bounded.countTokens("备份")).toBe(7);
    expect(bounded.countPrompt(messages)).toBeGreaterThan(
      (await bounded.chat(request)).promptTokens!,
    );
  });

  it("uses the vocabulary, with a margin, when it does not know how words are cut", async () => {
    const near = await open(await another({ info: { "tokenizer.ggml.pre": "unheard-of" } }));
    const text = "Never restart the database on the first of the month.";
    expect(near.countsExactly).toBe(false);
    expect(near.countTokens(text)).toBeGreaterThan(model.countTokens(text));
    expect(near.countTokens(text)).toBeLessThan(model.countTokens(text) * 1.2);
  });

  it("does not trust a tokenizer that disagrees with the server", async () => {
    const wrong = await open(await another({ info: { "tokenizer.ggml.merges": ["e e"] } }));
    expect(wrong.countsExactly).toBe(false);
    expect(wrong.countPrompt(messages)).toBeGreaterThan(model.countPrompt(messages));
  });

  it("uses an upper bound for a text too long to tokenize quickly", () => {
    expect(model.countTokens("a".repeat(1_000_000))).toBe(1_000_001);
  });

  it("refuses a model whose template drops the system message", async () => {
    const server = await another({ render: (all) => all.at(-1).content });
    await expect(open(server)).rejects.toThrow(/drops system messages/);
  });
});
