import { expect, it, onTestFinished, vi } from "vitest";
import { readTierSettings } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { toBaseUrl } from "./address";
import { openReviewer, openVerifier } from "./open-tier";
import { saveTierModel, saveTriggers } from "./save-settings";
import { tryTier } from "./try-tier";
import { viewTiers } from "./view-settings";

it.each([
  ["anthropic", null, "https://api.anthropic.com"],
  ["anthropic", "https://proxy.example.com/claude/v1/messages", "https://proxy.example.com/claude"],
  ["openai", "HTTPS://llm.example.com/", "https://llm.example.com/v1"],
  ["openai", "http://gpu-box:8000/v1/chat/completions/", "http://gpu-box:8000/v1"],
] as const)("reads the address for %s, %s", (provider, typed, base) => {
  expect(toBaseUrl(provider, typed)).toBe(base);
});

it.each([
  ["llm.example.com", /must start with https/],
  ["http://llm.example.com", /unencrypted/],
  ["https://llm.example.com/v1?key=abc", /login or a query/],
])("refuses the address %s", (typed, message) => {
  expect(() => toBaseUrl("openai", typed)).toThrow(message);
});

it("keeps a key sealed, and only for the address that it was typed for", async () => {
  const { ctx, admin } = await openBelay();
  const review = { provider: "openai", model: "big", address: "http://127.0.0.1:1", window: 8192 };
  const hasKeyAfter = async (changes) => {
    await saveTierModel(ctx, admin, { tier: "review", ...review, apiKey: "", ...changes });
    return (await viewTiers(ctx)).review.hasKey;
  };
  expect(await hasKeyAfter({ apiKey: " sk-pasted-key\n" })).toBe(true);
  const stored = [await ctx.db.setting.findMany(), await ctx.db.event.findMany()];
  expect(JSON.stringify(stored)).not.toContain("sk-pasted-key");
  expect(await hasKeyAfter({ model: "bigger" })).toBe(true);
  await expect(hasKeyAfter({ apiKey: "sk-cut off" })).rejects.toThrow(/Paste it again/);
  expect(await hasKeyAfter({ address: "http://127.0.0.1:2" })).toBe(false);

  const address = "http://127.0.0.1:1/gateway";
  expect(await hasKeyAfter({ address, apiKey: "sk-pasted-key" })).toBe(true);
  expect(await hasKeyAfter({ address, provider: "anthropic" })).toBe(false);

  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("ANTHROPIC_API_KEY", "sk-for-anthropic-only");
  await expect(openReviewer(ctx)).rejects.toThrow(/no API key/);
});

it("asks for the window of an OpenAI-compatible server, unless the server tells it", async () => {
  const { ctx, admin } = await openBelay({ useModel: false });
  const hosted = await startScriptedHosted();
  onTestFinished(hosted.close);
  hosted.listed = [{ id: "told", owned_by: "vllm", max_model_len: 4096 }];
  hosted.otherwise = () => ({ raw: "{}" });
  const review = { tier: "review", provider: "openai", address: hosted.url };
  const save = (changes) => saveTierModel(ctx, admin, { ...review, ...changes });

  await expect(save({ model: "untold", window: "" })).rejects.toThrow(/window. Enter it/);
  expect((await readTierSettings(ctx.db)).review).toBeNull();
  await save({ model: "untold", window: "8192", apiKey: "sk-pasted-key" });
  await save({ model: "told", window: "" });
  expect(hosted.requests[0].headers.authorization).toBe("Bearer sk-pasted-key");
  expect((await openReviewer(ctx))?.window).toBe(4096);
});

it("refuses a bad trigger, and keeps the ones that were set", async () => {
  const { ctx, admin } = await openBelay({ useModel: false });
  const { triggers } = await readTierSettings(ctx.db);
  const save = (changes) => saveTriggers(ctx, admin, { ...triggers, ...changes });
  await save({ riskFrom: " 60 " });
  await expect(save({ confidenceBelow: " " })).rejects.toThrow("The confidence is empty.");
  await expect(save({ confidenceBelow: "0.7" })).rejects.toThrow(/whole number from 0 to 100/);
  await expect(save({ cpuMinutes: "61" })).rejects.toThrow(/from 1 to 60/);
  expect((await readTierSettings(ctx.db)).triggers).toEqual({ ...triggers, riskFrom: 60 });
});

it("bills a test of Review, and nothing for one that is turned away", async () => {
  const { ctx, admin } = await openBelay({ useModel: false });
  const hosted = await startScriptedHosted();
  onTestFinished(hosted.close);
  const review = { provider: "anthropic", model: "claude-sonnet-5-6", address: hosted.url };
  await saveTierModel(ctx, admin, { tier: "review", ...review, apiKey: "sk-pasted-key" });
  hosted.script({ status: 401 }, { json: { verdict: "ready" }, usage: { input: 50, output: 10 } });
  await expect(tryTier(ctx, admin, { tier: "review" })).rejects.toThrow(/Check the API key/);
  expect(await tryTier(ctx, admin, { tier: "review" })).toContain("answered in");
  expect(await ctx.db.modelCall.findMany({ orderBy: { id: "asc" } })).toMatchObject([
    { charge: "released", cost: 0n },
    { charge: "billed", cost: 200_000n, purpose: "evaluation" },
  ]);
});

it("gives a local reviewer a larger window, unless it shares the planner's model", async () => {
  const { ctx, admin, ollama } = await openBelay({ ollama: { others: ["second:7b"] } });
  const windowOf = async (model, window = "") => {
    await saveTierModel(ctx, admin, { tier: "review", provider: "ollama", model, window });
    return (await openReviewer(ctx))!.window;
  };
  expect(await windowOf("second:7b")).toBe(16_384);
  expect(await windowOf(ollama.model.toUpperCase())).toBe((await openVerifier(ctx)).window);
  expect(await windowOf(ollama.model, "20000")).toBe(20_000);
});

it("plans with a chosen model at once, and never swaps one that has gone", async () => {
  const others = ["second:7b"];
  const { ctx, admin, ollama } = await openBelay({ ollama: { others, embed: () => [1] } });
  const choose = (model: string) =>
    saveTierModel(ctx, admin, { provider: "ollama", tier: "planner", model });
  expect((await viewTiers(ctx)).installed).toEqual([ollama.model, "second:7b"]);
  await expect(choose("absent")).rejects.toThrow(/no local chat model named absent/);

  await choose("second:7b");
  expect(ctx.models.status()).toMatchObject({ model: "second:7b" });
  others.pop();
  expect(await ctx.models.refresh()).toMatchObject({ state: "failed" });
  await choose("");
  expect(ctx.models.status()).toMatchObject({ model: ollama.model });
});
