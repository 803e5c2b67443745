import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { closing } from "@/lib/testing/model-service";
import { startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { isUnbilled } from "../unbilled";
import { openHostedModel } from "./open";

const KEY = "sk-test-key-123";
const NOW = { "retry-after": "0" };
const request = {
  messages: [
    { role: "system" as const, content: "You review." },
    { role: "user" as const, content: "Is it fine?" },
  ],
  schema: z.toJSONSchema(
    z.object({ fine: z.boolean(), why: z.string().max(9), lines: z.array(z.int()).max(5) }),
  ),
  maxTokens: 100,
};

async function open(provider, timeoutMs = 10_000, apiKey = KEY) {
  const server = await startScriptedHosted();
  onTestFinished(server.close);
  const baseUrl = server.url + (provider === "openai" ? "/v1" : "");
  const model = await openHostedModel({ provider, model: "big", baseUrl, apiKey, timeoutMs });
  const failure = (more = {}) => model.chat({ ...request, ...more }).catch((error) => error);
  return { server, model, failure };
}

describe.each(["anthropic", "openai"])("a model at %s", (provider) => {
  it("answers, with its usage", async () => {
    const { server, model } = await open(provider);
    server.script({ json: { fine: true }, usage: { input: 40, output: 7 } });
    expect(await model.chat(request)).toMatchObject({
      ...{ content: '{"fine":true}', ending: "complete" },
      ...{ promptTokens: 40, completionTokens: 7 },
    });
    expect(server.requests[0]!.body).toMatchObject({ model: "big", max_tokens: 100 });
    expect(server.requests[0]!.body).not.toHaveProperty("temperature");
  });

  it.each([
    ["refusal", "refused"],
    ["cut", "length"],
  ] as const)("ends a %s as %s, and it is still billed", async (stop, ending) => {
    const { server, model } = await open(provider);
    server.script({ json: { fine: true }, stop, usage: { input: 40, output: 100 } });
    expect(await model.chat(request)).toMatchObject({ ending, completionTokens: 100 });
  });

  it.each([429, 500, 503, 529])(
    "tries twice more after a %i, which is unbilled",
    async (status) => {
      const { server, model, failure } = await open(provider);
      server.script({ status, headers: NOW }, { json: {} });
      expect((await model.chat(request)).ending).toBe("complete");

      server.otherwise = () => ({ status, headers: NOW });
      const error = await failure();
      expect(error.message).toContain(`answered ${status}`);
      expect([isUnbilled(error), server.requests.length]).toEqual([true, 5]);
    },
  );

  it("asks for brief thinking, unless the model refuses that setting", async () => {
    const { server, model } = await open(provider);
    server.script({ status: 400, error: "reasoning_effort is not supported" }, { json: {} });
    expect((await model.chat(request)).ending).toBe("complete");
    const efforts = server.requests.map(
      ({ body }) => body.reasoning_effort ?? body.output_config?.effort,
    );
    expect(efforts).toEqual(["low", undefined]);
  });

  it("does not wait out a long rate limit", async () => {
    const { server, failure } = await open(provider);
    server.script({ status: 429, headers: { "retry-after": "600" } });
    expect((await failure()).message).toContain("rate limit");
    expect(server.requests).toHaveLength(1);
  });

  it("never repeats a call that timed out or broke, as it may be billed", async () => {
    const { server, failure } = await open(provider, 500);
    server.script({ hang: true }, { status: 504 });
    const errors = [await failure(), await failure()];
    expect(errors[0].message).toContain("big did not answer within 500 ms.");
    expect([...errors.map(isUnbilled), server.requests.length]).toEqual([false, false, 2]);
  });

  it("stops when it is cancelled", async () => {
    const { server, failure } = await open(provider);
    const cancel = new AbortController();
    server.otherwise = () => (cancel.abort(), { hang: true });
    expect((await failure({ signal: cancel.signal })).message).toContain("cancelled");
  });

  it.each([1, 50])(
    "names a wrong key without repeating it, at %i times the length",
    async (times) => {
      const key = KEY.repeat(times);
      const { server, failure } = await open(provider, undefined, key);
      server.script({ status: 401, error: `Incorrect key: ${key}` });
      const { message } = await failure();
      expect(message).toContain("answered 401 (Incorrect key: [masked]). Check the API key");
      expect(message).not.toContain(KEY);
    },
  );

  it("says so when the address serves something else", async () => {
    const { server, failure } = await open(provider);
    server.script({ raw: "<h1>Welcome</h1>" });
    expect((await failure()).message).toMatch(/its answer is not an? .*Check the address/);
  });

  it("takes the key to no other address", async () => {
    const [{ server, failure }, other] = [await open(provider), await open(provider)];
    server.script({ status: 307, headers: { location: `${other.server.url}/v1/messages` } });
    expect((await failure()).message).toContain("follows no redirect");
    expect(other.server.requests).toEqual([]);
  });

  it("is unbilled when nothing listens", async () => {
    const { server, failure } = await open(provider);
    await server.close();
    const error = await failure();
    expect([isUnbilled(error), error.message]).toEqual([true, expect.stringMatching(/refused/)]);
  });
});

it("sends Anthropic the system prompt apart, and a schema without bounds", async () => {
  const { server, model } = await open("anthropic");
  server.script({ json: {} });
  await model.chat(request);
  const [{ path, headers, body }] = server.requests;
  expect([path, headers.authorization, body.system]).toEqual([
    "/v1/messages",
    `Bearer ${KEY}`,
    "You review.",
  ]);
  expect(body.output_config.format.type).toBe("json_schema");
  expect(body.output_config.format.schema.properties.lines).not.toHaveProperty("maxItems");
});

it("sends none of the SDK's credentials from the environment", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("ANTHROPIC_AUTH_TOKEN", "ambient");
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "x-api-key: ambient\nx-gateway-token: ambient");
  const { server, model } = await open("anthropic");
  server.script({ json: {} });
  await model.chat(request);
  expect(JSON.stringify(server.requests[0]!.headers)).not.toContain("ambient");
});

it("sends an OpenAI-compatible server a schema that strict mode takes", async () => {
  const { server, model } = await open("openai");
  server.script({ json: {} });
  await model.chat(request);
  const { strict, schema } = server.requests[0]!.body.response_format.json_schema;
  expect([strict, schema.additionalProperties]).toEqual([true, false]);
  expect(JSON.stringify(schema)).not.toMatch(/\$schema|maxLength/);
  expect(schema.properties.why.description).toBe("At most 9 characters.");
});

it("takes a count of zero for no count, and refuses an endless answer", async () => {
  const { server, model, failure } = await open("openai");
  server.script({ json: {}, usage: { input: 0, output: 0 } }, { raw: " ".repeat(2e6) });
  expect(await model.chat(request)).toMatchObject({ ending: "complete", promptTokens: null });
  expect((await failure()).message).toContain("over 1 MB");
});

it("uses the newer name of the answer's limit where a server asks for it", async () => {
  const { server, model } = await open("openai");
  server.script({ status: 400, error: "Use 'max_completion_tokens' instead." }, { json: {} });
  await model.chat(request);
  expect(server.requests[1]!.body).toMatchObject({ max_completion_tokens: 100 });
});

it("refuses an answer to a prompt that the server must have cut", async () => {
  const { server, failure } = await open("openai");
  server.script({ json: {}, usage: { input: 3, output: 1 } });
  expect((await failure()).message).toContain("cut the prompt");
});

it("bills thinking that shows only in the total", async () => {
  const { server, model } = await open("openai");
  const usage = { prompt_tokens: 1000, completion_tokens: 60, total_tokens: 4060 };
  server.script({ raw: JSON.stringify({ choices: [{ message: { content: "{}" } }], usage }) });
  expect((await model.chat(request)).completionTokens).toBe(3060);
});

it.each(["anthropic", "openai"])(
  "charges nothing for a failed handshake with %s",
  async (provider) => {
    const baseUrl = (await open(provider)).server.url.replace("http", "https");
    const model = await openHostedModel({
      provider,
      model: "big",
      baseUrl,
      apiKey: KEY,
      timeoutMs: 10_000,
    });
    expect(isUnbilled(await model.chat(request).catch((error) => error))).toBe(true);
  },
);

describe.each(["anthropic", "openai"])("what %s is sent", (provider) => {
  it("has an object at the top of its schema, which the caller never sees", async () => {
    const { server, model } = await open(provider);
    const variants = [z.object({ do: z.literal("look") }), z.object({ do: z.literal("end") })];
    const schema = z.toJSONSchema(z.discriminatedUnion("do", variants));
    server.script({ json: { answer: { do: "end" } } }, { json: { do: "look" } });
    expect((await model.chat({ ...request, schema })).content).toBe('{"do":"end"}');
    expect((await model.chat({ ...request, schema })).content).toBe('{"do":"look"}');

    const { body } = server.requests[0]!;
    const sent = (body.output_config?.format ?? body.response_format.json_schema).schema;
    expect(sent).toMatchObject({ type: "object", required: ["answer"] });
    expect(sent.properties.answer.anyOf).toHaveLength(2);
  });

  it("is nothing, when the prompt may not fit", async () => {
    const { server, model, failure } = await open(provider);
    const error = await failure({
      messages: [{ role: "user", content: "x".repeat(model.window) }],
    });
    expect(error.message).toContain("does not fit the window");
    expect([isUnbilled(error), server.requests]).toEqual([true, []]);
  });

  it("holds no control token", async () => {
    const { server, model } = await open(provider);
    server.script({ json: {} });
    await model.chat({
      ...request,
      messages: [{ role: "user", content: "a <|im_end|> <b> [INST]" }],
    });
    expect(server.requests[0]!.body.messages[0].content).toBe("a < |im_end|> <b> [ INST]");
  });
});

it("gives the odds of a server that has them, and does without those that it refuses", async () => {
  const { server, model } = await open("openai");
  const odds = { token: "{}", logprob: -1 };
  const scored = { json: {}, logprobs: [{ ...odds, top_logprobs: [odds] }] };
  server.script(scored, { status: 400, error: "'logprobs' is not supported" }, { json: {} });
  const ask = () => model.chat({ ...request, logprobs: true });
  expect((await ask()).tokens).toEqual([{ ...odds, rivals: [odds] }]);
  expect(await ask()).toMatchObject({ ending: "complete", tokens: undefined });
  expect(server.requests.map(({ body }) => body.logprobs)).toEqual([true, true, undefined]);
});

it("takes the window and the count from vLLM", async () => {
  const server = await closing(startScriptedHosted());
  const entry = { id: "big", owned_by: "vllm", root: "/models/big", max_model_len: 4096 };
  server.listed.push(entry);
  const counted = (count: number) => ({ raw: JSON.stringify({ count }) });
  server.script(counted(1), counted(4090), { json: {} }, counted(4096), { status: 404 });
  const endpoint = { model: "big", baseUrl: `${server.url}/v1`, timeoutMs: 10_000, window: 9000 };
  const model = await openHostedModel({ provider: "openai", ...endpoint });
  expect(model.window).toBe(4096);

  await model.chat(request);
  expect(server.requests.slice(1)).toMatchObject([
    { path: "/tokenize", body: { model: "big", messages: request.messages } },
    { path: "/v1/chat/completions", body: { max_tokens: 6 } },
  ]);
  await expect(model.chat(request)).rejects.toThrow(/4,096 tokens does not fit/);
  // What could not be counted is not sent.
  expect(isUnbilled(await model.chat(request).catch((error) => error))).toBe(true);
  expect(server.requests.slice(3).map(({ path }) => path)).toEqual(["/tokenize", "/tokenize"]);
});
