import { describe, expect, it, onTestFinished } from "vitest";
import { QUESTIONS, verify } from "@/lib/agents/advisers";
import { answerTokensOf } from "@/lib/agents/planner";
import { methodOf, pacingCall, timedChat } from "@/lib/insight/attention";
import { type ScriptedOptions, startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { createModelService } from "./service";
import { beganThinking } from "./thinking";

const messages = [{ role: "user" as const, content: "Free up disk space." }];
const request = { messages, schema: { type: "object" }, maxTokens: 100 };
const SHORT_THOUGHT = "The logs are the largest, so look there first.";
const LONG_THOUGHT = Array.from({ length: 200 }, (_, at) => `Step ${at}.`).join(" ");
const QWEN = { thinks: "unless told", architecture: "qwen3" } as const;

async function open(options: ScriptedOptions, think?: boolean) {
  const server = await startScriptedOllama(options);
  onTestFinished(server.close);
  const env = { OLLAMA_HOST: server.url, OLLAMA_MODEL: server.model };
  const service = createModelService({ dataDir: "/nowhere", env, enabled: true });
  return { server, model: await service.open({ window: 4096, timeoutMs: 20_000, think }) };
}

describe("a model that can stop thinking", () => {
  it("plans without thinking, as Qwen advises, and its prompt is counted exactly", async () => {
    const { server, model } = await open(QWEN);
    server.script({ json: { a: 1 }, thinking: LONG_THOUGHT });
    expect(await model.chat(request)).toMatchObject({
      content: '{"a":1}',
      thinking: "",
      promptTokens: model.countPrompt(messages),
    });
    expect(server.requests).toMatchObject([
      { think: false, options: { temperature: 0.7, top_p: 0.8, top_k: 20 } },
    ]);
    expect(answerTokensOf(model)).toBe(256);
  });

  it("is measured by the odds of its likeliest answer, with no thoughts before it", async () => {
    const { server, model } = await open(QWEN);
    const logprobs = [{ token: "{}", logprob: -1 }];
    server.answerProbe = () => ({ json: {}, thinking: SHORT_THOUGHT, logprobs });
    const reply = await timedChat(pacingCall(model));
    expect([methodOf(reply), reply.thinking]).toEqual(["logprobs", ""]);
    expect(server.requests[0]!.options.temperature).toBe(0);
  });

  it("thinks when asked to, and its thoughts count as written", async () => {
    const { server, model } = await open(QWEN, true);
    server.script({ json: 1, thinking: SHORT_THOUGHT });
    const reply = await model.chat(request);
    expect(reply).toMatchObject({ content: "1", thinking: SHORT_THOUGHT });
    expect(reply.promptTokens).toBe(model.countPrompt(messages));
    expect(reply.completionTokens).toBeGreaterThan(model.countTokens(SHORT_THOUGHT));
    expect(server.requests[0]!.options).toMatchObject({ temperature: 0.6, top_p: 0.95 });
  });

  it("answers without thinking once thinking has used up the limit", async () => {
    const { server, model } = await open(QWEN, true);
    server.script({ json: 1, thinking: LONG_THOUGHT }, { json: 2, thinking: LONG_THOUGHT });
    const reply = await model.chat(request);
    expect(reply).toMatchObject({ content: "2", ending: "complete", completionTokens: 101 });
    expect(server.requests.map(({ think }) => think)).toEqual([true, false]);
  });

  it("is asked again under the schema when it skips thinking and answers in prose", async () => {
    const { server, model } = await open(QWEN, true);
    server.script({ text: "Look at the logs." }, { json: 2 });
    expect((await model.chat(request)).content).toBe("2");
  });
});

describe("a model that cannot stop thinking", () => {
  it("gets room for it, and keeps the temperature that it was published with", async () => {
    const { server, model } = await open({ thinks: "always" });
    server.script({ json: 1, thinking: SHORT_THOUGHT });
    expect((await model.chat(request)).thinking).toBe(SHORT_THOUGHT);
    expect(server.requests[0]!.options).not.toHaveProperty("temperature");
    expect(answerTokensOf(model)).toBeGreaterThan(256);
  });

  it("is measured by sampling, and Verify takes no confidence from its odds", async () => {
    const { server, model } = await open({ thinks: "always" });
    const counts = { paths: "pass", resources: "pass", timing: "pass", services: "pass" };
    const json = { ...counts, labels: [], rules: [], reason: "Fine.", confidence: 60 };
    const logprobs = JSON.stringify(json)
      .split(/(pass)/)
      .map((token) => ({ token, logprob: 0, top_logprobs: [{ token: "fail", logprob: -20 }] }));
    server.answerTier = server.answerProbe = () => ({ json, thinking: "Sure.", logprobs });
    server.script({ json, thinking: "Sure.", logprobs });

    expect(methodOf(await timedChat(pacingCall(model)))).toBe("sampling");
    expect(await verify(model, QUESTIONS[0]!.subject, { applying: [], general: [] })).toMatchObject(
      {
        answer: { confidence: { percent: 60, from: "model" } },
      },
    );
  });

  it.each([
    [true, "assistant\n<think>\n", { content: "Okay, the" }],
    [true, "assistant\n", { content: "<think>\nOkay" }],
    [true, "assistant", { content: "", thinking: "We need" }],
    [false, "assistant\n<think>\n\n</think>\n\n", { content: "No." }],
    [false, "assistant\n", { content: "<think>\n\n</think>\n\nNo" }],
  ])("is told from how it begins: %s after %j", (expected, prompt, message) => {
    expect(beganThinking(prompt, { message: { role: "assistant", ...message } })).toBe(expected);
  });
});

it("never asks a model to think that cannot", async () => {
  const { server, model } = await open({}, true);
  server.script({ json: 1 });
  expect((await model.chat(request)).content).toBe("1");
  expect(model.thinks).toBe(false);
});
