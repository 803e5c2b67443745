import { expect, it, onTestFinished, vi } from "vitest";
import { startWarming } from "@/lib/agents/planner";
import { startWork } from "@/lib/platform/jobs";
import { openLocalModel, openModel, writeValue } from "@/lib/team/settings";
import { readBudget, saveBudget, savePrice } from "@/lib/team/spend";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { closing, isolated, startService } from "@/lib/testing/model-service";
import { startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { ableVerifier, verdict } from "@/lib/testing/tiers";
import { opinionJobs } from "./advisers";
import { openReviewer, openVerifier } from "./open-tier";
import { saveTierModel } from "./save-settings";
import { tryTier } from "./try-tier";
import { viewTiers } from "./view-settings";

const SECRET = `ghp_${"a1B2".repeat(9)}`;
const KEY = "sk-pasted-key";
const CLAUDE = { provider: "anthropic", model: "claude-sonnet-5-6" };
const OWN = { provider: "openai", model: "own", window: 128_000 };
const FREE = { ...OWN, perMillionIn: 0, perMillionOut: 0 };

async function openHosted(tier: string, model: object, options = {}) {
  const belay = await openBelay(options);
  const hosted = await closing(startScriptedHosted());
  await saveTierModel(belay.ctx, belay.admin, { tier, ...model, address: hosted.url, apiKey: KEY });
  return { ...belay, hosted };
}

/** As a provider gives it, inside the object that stands for a union. */
const wrapped = ({ json }) => ({ json: { answer: json }, usage: { input: 1000, output: 100 } });

it("plans with Claude and no Ollama, masked and in the ledger", async () => {
  const { ctx, ollama, hosted, ...belay } = await openHosted("planner", CLAUDE);
  await ollama.close();
  expect(await ctx.models.refresh()).toMatchObject({ state: "ready", model: CLAUDE.model });
  const host = await belay.addHost(`# Rules\n\nBe careful.\n\nAPI_TOKEN=${SECRET}\n`);
  hosted.script(wrapped(plans("ls")), wrapped(finishes()));

  const run = await belay.ended(await belay.task(`List the files for ${SECRET}`, host.id));
  expect(run).toMatchObject({ status: "finished", steps: [{ command: "ls" }] });
  const sent = JSON.stringify(hosted.requests.map(({ body }) => body));
  expect([sent.includes("Be careful"), sent.includes(SECRET)]).toEqual([true, false]);
  const billed = { ...CLAUDE, tier: 1, charge: "billed", cost: 3_000_000n, runId: run.id };
  expect(await ctx.db.modelCall.findMany()).toMatchObject([billed, billed]);
  const stored = [await ctx.db.setting.findMany(), await ctx.db.event.findMany()];
  expect(JSON.stringify([stored, await viewTiers(ctx)])).not.toContain(KEY);
});

it("sends no task past the overall cap", async () => {
  const { ctx, admin, hosted, ...belay } = await openHosted("planner", CLAUDE);
  const { timeZone } = await readBudget(ctx.db);
  await saveBudget(ctx, admin, { timeZone, overallCap: 0, reviewCap: 0 });
  const run = await belay.ended(await belay.task("List the files"));
  expect([run.outcome, hosted.requests]).toEqual([expect.stringMatching(/overall cap/), []]);
});

it("tests a hosted planner once it has a price, and pays for no warm-up", async () => {
  const { ctx, admin, hosted } = await openHosted("planner", OWN);
  hosted.otherwise = () => ({ json: { verdict: "ready" } });
  onTestFinished(startWarming(ctx, 0).stop);
  await expect(tryTier(ctx, admin, { tier: "planner" })).rejects.toThrow(/has no price/);
  expect((await viewTiers(ctx)).planner.lacksPrice).toBe(true);

  await savePrice(ctx, admin, FREE);
  await tryTier(ctx, admin, { tier: "planner" });
  const score = async () => (await viewTiers(ctx)).plannerScore;
  await expect.poll(score, { timeout: 10_000 }).toMatchObject({ model: "own", passed: false });
  expect(await ctx.db.modelCall.count({ where: { taskType: "warm-up" } })).toBe(0);

  // The same name elsewhere may be another model.
  await saveTierModel(ctx, admin, { tier: "planner", ...OWN, address: `${hosted.url}/other` });
  expect(await score()).toBeNull();
});

it.each([
  [0.01, true, { status: "agrees", problem: null }, 0],
  [0.01, false, { status: "unsure", problem: expect.stringMatching(/no log-probabilities/) }, 1],
  [0.99, false, { status: "objects" }, 1],
])("takes a hosted verifier's %d, with odds %s", async (failing, hasOdds, opinion, reviews) => {
  const { ctx, admin, hosted, ...belay } = await openHosted("verify", OWN, { useModel: false });
  await savePrice(ctx, admin, FREE);
  const answer = ableVerifier(() => verdict(failing));
  hosted.otherwise = async ({ body: { messages } }) => {
    const { json, logprobs } = await answer({ messages, format: { properties: {} } });
    return { json, logprobs: hasOdds ? logprobs : undefined };
  };
  onTestFinished(startWork(ctx, opinionJobs(ctx)).stop);
  await belay.pendingApproval(await belay.command("touch note", (await belay.addHost()).id));

  const given = () => ctx.db.opinion.findFirst({ where: { tier: 2 } });
  await vi.waitFor(async () => expect(await given()).toMatchObject(opinion), { timeout: 10_000 });
  expect(await ctx.db.opinion.count({ where: { tier: 3 } })).toBe(reviews);
  expect((await viewTiers(ctx)).score).toMatchObject({ passed: true, right: 16 });
});

it("keeps Ollama's models for what needs them, and goes back to them", async () => {
  const options = { ollama: { others: ["second:7b"], embed: () => [1] } };
  const { ctx, admin, ollama } = await openHosted("planner", CLAUDE, options);
  await expect(openLocalModel(ctx)).rejects.toThrow(/needs a model in Ollama/);
  expect((await openVerifier(ctx)).provider).toBe("anthropic");
  await saveTierModel(ctx, admin, { tier: "verify", provider: "ollama", model: "second:7b" });
  expect((await openVerifier(ctx)).name).toBe("second:7b");
  expect(await (await ctx.models.embedder({}))?.embed("a rule")).toHaveLength(1);

  await saveTierModel(ctx, admin, { tier: "planner", provider: "ollama", model: "" });
  expect((await openModel(ctx)).name).toBe(ollama.model);
  expect((await viewTiers(ctx)).planner).toMatchObject({ chosen: null, hasKey: false });
});

it("opens the tiers as the first release stored them", async () => {
  const { ctx } = await openBelay({ ollama: { others: ["second:7b"] } });
  const review = { ...OWN, baseUrl: "", provider: "ollama", model: "second:7b", window: 4096 };
  await writeValue(ctx.db, "tiers", { planner: null, verify: "second:7b", review });
  expect((await openVerifier(ctx)).name).toBe("second:7b");
  expect((await openReviewer(ctx))?.window).toBe(4096);
});

it("offers to install Ollama only while the planner needs it", async () => {
  const service = startService(await isolated());
  service.prefer({ model: "big", baseUrl: "https://llm.example.com/v1" });
  expect(await service.refresh()).toMatchObject({ state: "ready", model: "big" });
  await expect(service.address()).rejects.toThrow(/has found no Ollama/);
  service.prefer(null);
  expect(await service.refresh()).toMatchObject({ state: "needs_consent" });
});
