import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { serveApi } from "@/lib/testing/api";
import { openBelay } from "@/lib/testing/belay";
import { hasRealModel, startRealOllama, TEST_MODEL } from "@/lib/testing/real-ollama";
import { importServerLog } from "./server-log";
import { saveGatewaySettings } from "./settings";

const WINDOW = 128;
const lines = (count, word = "Rule") =>
  Array.from({ length: count }, (_, index) => `${word} ${index}: keep 文件 ${index}.`).join("\n");
const user = (content) => ({ role: "user", content });
const hello = [user("Say hello.")];
const long = [{ role: "system", content: `password=hunter2hunter2\n${lines(12)}` }, ...hello];

describe.skipIf(!hasRealModel())("the gateway before a real Ollama", { timeout: 180_000 }, () => {
  let folder, server, direct;
  const model = "narrow:test";
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "belay-"));
    server = await startRealOllama(TEST_MODEL, folder);
    direct = new Ollama({ host: server.url });
    const parameters = { num_ctx: WINDOW, num_predict: 4, temperature: 0 };
    await direct.create({ model, from: server.model, parameters });
  }, 120_000);
  afterAll(async () => {
    await server.stop();
    rmSync(folder, { recursive: true });
  });

  async function open(onOverflow = "warn", widestWindow = 2048) {
    const { ctx, admin } = await openBelay({
      env: { OLLAMA_HOST: server.url, OLLAMA_MODEL: model },
    });
    await saveGatewaySettings(ctx, admin, { onOverflow, widestWindow });
    const api = await serveApi(ctx);
    const { key } = await api.as("agent");
    const rows = (table, count) =>
      vi.waitFor(async () => {
        const found = await ctx.db[table].findMany();
        expect(found).toHaveLength(count);
        return found;
      }, 60_000);
    return {
      ctx,
      ollama: new Ollama({ host: `${api.url}/ollama/${key}` }),
      openai: new OpenAI({ baseURL: `${api.url}/ollama/v1`, apiKey: key, maxRetries: 0 }),
      cuts: (count) => rows("cutPrompt", count),
      calls: (count) => rows("modelCall", count),
    };
  }

  async function all(stream) {
    const parts = [];
    for await (const part of await stream) parts.push(part);
    return parts;
  }

  test("streams pass as they are, and their tokens and cost are recorded", async () => {
    const { ollama, openai, calls, cuts } = await open();
    const request = { model, messages: hello, stream: true, temperature: 0 };
    const [own, passed] = [await all(direct.chat(request)), await all(ollama.chat(request))];
    expect(passed.map(({ message }) => message)).toEqual(own.map(({ message }) => message));

    const plain = new OpenAI({ baseURL: `${server.url}/v1`, apiKey: "none" });
    const choices = async (client) =>
      (await all(client.chat.completions.create(request))).map((it) => it.choices);
    expect(await choices(openai)).toEqual(await choices(plain));
    const asked = { ...request, stream_options: { include_usage: true } };
    expect((await all(openai.chat.completions.create(asked))).at(-1).usage).toBeDefined();
    await openai.responses.create({ model, input: "Say hello." });

    const { prompt_eval_count: promptTokens, eval_count: completionTokens } = own.at(-1);
    const row = { model, purpose: "gateway", promptTokens, completionTokens, cost: 20_000n };
    expect(await calls(4)).toMatchObject([row, row, row, row]);
    await cuts(0);
    expect((await ollama.list()).models.map(({ name }) => name)).toContain(model);
    expect((await openai.models.list()).data.map(({ id }) => id)).toContain(model);
    await expect(ollama.chat({ model: "absent", messages: hello })).rejects.toMatchObject({
      status_code: 404,
    });
    await expect(ollama.delete({ model })).rejects.toThrow("model management");
  });

  test("the text shown as lost is exactly what the model never read", async () => {
    const { ctx, ollama, cuts } = await open();
    const messages = [{ role: "system", content: lines(12) }, ...hello];
    const cut = await ollama.chat({ model, messages, logprobs: true });
    const [{ kind, isExact, lost, message }] = await cuts(1);
    expect({ kind, isExact }).toEqual({ kind: "warned", isExact: true });

    const rendered = await direct.chat({
      model,
      messages,
      truncate: false,
      _debug_render_only: true,
    });
    const prompt = rendered._debug_info.rendered_template.replace(lost[0].text, "");
    const rest = await direct.generate({
      model,
      prompt,
      raw: true,
      truncate: false,
      logprobs: true,
    });
    expect(rest.prompt_eval_count).toBe(WINDOW);
    expect(rest.logprobs[0].logprob).toBeCloseTo(cut.logprobs[0].logprob, 2);

    const log = readFileSync(join(folder, "ollama.log"), "utf8").split("\n");
    await importServerLog(ctx, log);
    const logged = await ctx.db.cutPrompt.findMany({ where: { kind: "logged" } });
    expect(logged.map((it) => it.message).join()).toContain(message);
  });

  test("dropped messages are named, for either kind of client, with secrets masked", async () => {
    const { ollama, openai, cuts } = await open();
    const old = [
      user(`token=hunter2hunter2\n${lines(8, "Old")}`),
      { role: "assistant", content: lines(8) },
    ];
    const messages = [{ role: "system", content: "Be brief." }, ...old, user("Hi."), ...hello];
    await ollama.chat({ model, messages });
    await openai.chat.completions.create({ model, messages });
    const lost = [
      { where: "Message 2, user", text: `token=[masked]\n${lines(8, "Old")}` },
      { where: "Message 3, assistant", text: lines(8) },
    ];
    expect(await cuts(2)).toMatchObject([{ lost }, { lost }]);
  });

  test("refusing stops what overflows on every route, and nothing else", async () => {
    const { ollama, openai, cuts, calls } = await open("refuse");
    const prompt = lines(12);
    for (const send of [
      () => ollama.chat({ model, messages: long, stream: true }),
      () => ollama.generate({ model, prompt }),
      () => openai.chat.completions.create({ model, messages: long }),
      () => openai.completions.create({ model, prompt }),
      () => openai.responses.create({ model, instructions: prompt, input: "Hi." }),
    ])
      await expect(send()).rejects.toThrow(
        /tokens did not fit a window of 128.*\/attention\/cuts\//,
      );
    expect(JSON.stringify(await cuts(5))).not.toContain("hunter2");
    await openai.chat.completions.create({ model, messages: [user(lines(3))] });
    await calls(1);
  });

  test("widening lets the model read it all, up to the limit", async () => {
    const { ollama, openai, cuts } = await open("widen", 1024);
    const { usage } = await openai.chat.completions.create({ model, messages: long });
    expect(usage.prompt_tokens).toBeGreaterThan(WINDOW);
    const [{ message }] = await cuts(1);
    expect(message).toMatch(new RegExp(`of ${usage.prompt_tokens} tokens.*widened it to 1,024`));
    expect((await ollama.chat({ model, messages: long })).prompt_eval_count).toBe(
      usage.prompt_tokens,
    );
    await expect(ollama.chat({ model, messages: [user(lines(100))] })).rejects.toThrow(
      "wide enough",
    );
    expect((await cuts(2))[1].message).toContain("a window of 1,024");
  });
});
