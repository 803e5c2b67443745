import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { serveApi } from "@/lib/testing/api";
import { openBelay } from "@/lib/testing/belay";
import { serveLoopback } from "@/lib/testing/loopback";
import { importServerLog } from "./server-log";
import { UsageReader, withoutUsageEvent } from "./usage";

async function open(answer) {
  const { ctx } = await openBelay();
  const seen = [];
  const upstream = await serveLoopback((asked, response) => {
    seen.push({ url: asked.url, headers: asked.headers, response });
    answer(response);
  });
  onTestFinished(upstream.close);
  const api = await serveApi({
    ...ctx,
    models: { ...ctx.models, address: async () => upstream.url },
  });
  const headers = { authorization: `Bearer ${(await api.as("agent")).key}`, cookie: "a=1" };
  const chat = (init = {}) =>
    fetch(`${api.url}/ollama/api/chat`, {
      method: "POST",
      headers,
      body: '{"model":"m"}',
      ...init,
    });
  return { ctx, seen, upstream, chat, headers, url: api.url };
}

test("no route but the listed ones reaches Ollama, however it is spelt", async () => {
  const { seen, url, headers } = await open((response) => response.end("{}"));
  for (const [method, path, status] of [
    ...["pull", "push", "create", "copy", "blobs/sha256:0"].map((it) => [
      "POST",
      `/api/${it}`,
      403,
    ]),
    ["DELETE", "/api/delete", 403],
    ["POST", "/api/chat/../pull", 404],
    ["POST", "//api/pull", 404],
    ["POST", "/api/%70ull", 404],
    ["GET", "/v1/models/../../api/me", 404],
    ["GET", "/@127.0.0.1/api/tags", 404],
  ]) {
    const [response] = await once(
      request(url, { method, path: `/ollama${path}`, headers }).end(),
      "response",
    );
    expect(response.resume().statusCode, path).toBe(status);
  }
  expect(seen).toEqual([]);
});

test("a part goes out as it comes in, and a client that leaves ends Ollama's work", async () => {
  const { ctx, seen, chat } = await open((response) => response.write("first\n"));
  const stop = new AbortController();
  const { value } = await (await chat({ signal: stop.signal })).body.getReader().read();
  expect(Buffer.from(value).toString()).toBe("first\n");
  expect(JSON.stringify(seen[0].headers)).not.toMatch(/belay_|cookie/);
  stop.abort();
  await once(seen[0].response, "close");
  await vi.waitFor(async () =>
    expect(await ctx.db.modelCall.findMany()).toMatchObject([{ error: "Stopped early." }]),
  );
});

test("limits and a dead Ollama give a clear refusal, in the client's own shape", async () => {
  const { chat, seen, upstream } = await open(() => {});
  const error = async (init) => (await (await chat(init)).json()).error;
  expect(await error({ body: "{" })).toContain("not valid JSON");
  expect(await error({ body: "{}" })).toContain("model");
  expect(await error({ body: " ".repeat(20_000_001) })).toContain("20 MB");

  const waiting = Array.from({ length: 32 }, () => error());
  await vi.waitFor(() => expect(seen).toHaveLength(32), 20_000);
  expect(await error()).toContain("32 requests are under way");
  await upstream.close();
  expect(new Set(await Promise.all(waiting))).toEqual(
    new Set(["Ollama did not answer: the connection broke."]),
  );
  expect(await error()).toBe("Ollama did not answer: connection refused.");
});

test("counts are read, and an added event is taken out, wherever the chunks part", async () => {
  const text = 'data: {"choices":[{"text":"文 {\\"prompt_tokens\\":9"}]}\n\n';
  const usage =
    'data: {"id":"1","choices":[],"usage":{"prompt_tokens":123,"completion_tokens":45}}\n\n';
  const bytes = Buffer.from(`${text}${usage}data: [DONE]\n\n`);
  for (let at = 1; at < bytes.length; at++) {
    const reader = new UsageReader();
    const parts = [];
    for await (const part of withoutUsageEvent(
      reader.watch([bytes.subarray(0, at), bytes.subarray(at)]),
    ))
      parts.push(part);
    expect(Buffer.concat(parts).toString()).toBe(`${text}data: [DONE]\n\n`);
    expect(reader.usage).toEqual({ promptTokens: 123, completionTokens: 45 });
  }
});

test("a log's cuts are imported once, bare or as journald and Docker wrap them", async () => {
  const { ctx } = await openBelay();
  const at = "time=2027-01-05T10:30:00.120+01:00 level=WARN source=runner.go:153";
  const log = [
    `${at} msg="truncating input prompt" limit=4096 prompt=6390 keep=4 new=4096`,
    `${at} msg="truncating input messages which exceed context length" truncated=3`,
    `${at} msg="context limit hit - shifting" id=0 limit=256 input=256 keep=4 discard=126`,
    `${at} msg="llama runner started"`,
    "[GIN] 2027/01/05 - 10:30:00 | 200",
  ];
  expect(await importServerLog(ctx, log)).toEqual({ lines: 4, added: 3, known: 0 });
  for (const wrap of [
    (it) => `Jan 05 web ollama[7]: ${it}\r`,
    (it) => JSON.stringify({ log: `${it}\n` }),
  ])
    expect(await importServerLog(ctx, log.map(wrap))).toEqual({ lines: 4, added: 0, known: 3 });
  expect(await ctx.db.cutPrompt.findFirst()).toMatchObject({
    at: new Date("2027-01-05T09:30:00.120Z"),
    message: expect.stringContaining("6,390 tokens did not fit a window of 4,096"),
  });
});
