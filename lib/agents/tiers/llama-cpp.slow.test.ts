import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { QUESTIONS, verify } from "@/lib/agents/advisers";
import { openHostedModel, systemAndUser } from "@/lib/platform/models";
import { findEngine } from "@/lib/platform/models/hosted/engine";
import { savePrice } from "@/lib/team/spend";
import { openBelay } from "@/lib/testing/belay";
import { startLlamaCpp } from "@/lib/testing/llama-cpp";
import { saveTierModel } from "./save-settings";
import { tryTier } from "./try-tier";

const [WINDOW, KEY, TIMEOUT_MS] = [2048, "sk-own-server", 600_000];
const MODEL = { provider: "openai", model: "smol" } as const;
const SCHEMA = { type: "object", properties: {}, additionalProperties: false };

it("counts as llama.cpp does, and takes its window and odds", { timeout: TIMEOUT_MS }, async () => {
  const baseUrl = `${await startLlamaCpp(WINDOW, KEY)}/v1`;
  const endpoint = { ...MODEL, baseUrl, apiKey: KEY, timeoutMs: TIMEOUT_MS };
  const [model, engine] = [await openHostedModel(endpoint), (await findEngine(endpoint))!];
  const count = (text: string) =>
    engine.count(systemAndUser("Be brief.", text), AbortSignal.timeout(TIMEOUT_MS));
  const ask = (text: string) =>
    model.chat({ messages: systemAndUser("Be brief.", text), schema: SCHEMA, maxTokens: 8 });
  expect(model.window).toBe(WINDOW);
  expect((await ask("磁盘满了 at 03:00")).promptTokens).toBe(await count("磁盘满了 at 03:00"));
  await expect(ask("word ".repeat(WINDOW))).rejects.toThrow(/does not fit the window of smol/);

  for (const file of ["docs/concepts.md", "lib/platform/models/service.ts", "package-lock.json"]) {
    const text = readFileSync(file, "utf8").slice(0, 8000);
    const ratio = model.countTokens(text) / (await count(text));
    expect(ratio, file).toSatisfy((it: number) => it >= 1 && it < 2);
  }

  const reading = await verify(model, QUESTIONS[0]!.subject, { applying: [], general: [] });
  expect(reading).toMatchObject({ answer: { confidence: { from: "odds" } } });
});

it("plans a task with llama.cpp and no Ollama", { timeout: TIMEOUT_MS }, async () => {
  const address = await startLlamaCpp(WINDOW, KEY);
  const { ctx, admin, ollama, ...belay } = await openBelay();
  await ollama.close();
  await saveTierModel(ctx, admin, { tier: "planner", ...MODEL, address, apiKey: KEY });
  await savePrice(ctx, admin, { ...MODEL, perMillionIn: 1, perMillionOut: 1 });
  expect(await tryTier(ctx, admin, { tier: "planner" })).toContain("smol answered in");

  const runId = await belay.task("List the files", (await belay.addHost()).id);
  const answered = { runId, type: { in: ["step.proposed", "plan.reported"] } };
  await expect
    .poll(() => ctx.db.event.count({ where: answered }), { timeout: TIMEOUT_MS / 2 })
    .toBeGreaterThan(0);
  const call = await ctx.db.modelCall.findFirstOrThrow({
    where: { runId },
    orderBy: { id: "asc" },
  });
  expect(call).toMatchObject({ ...MODEL, tier: 1, charge: "billed" });
  expect(Number(call.cost)).toBe((call.promptTokens! + call.completionTokens!) * 1000);
});
