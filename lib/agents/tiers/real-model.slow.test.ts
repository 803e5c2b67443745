import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { z } from "zod";
import { QUESTIONS, verify } from "@/lib/agents/advisers";
import { openHostedModel } from "@/lib/platform/models";
import { openBelay } from "@/lib/testing/belay";
import { hasRealModel, startRealOllama } from "@/lib/testing/real-ollama";
import { openVerifier } from "./open-tier";

describe.skipIf(!hasRealModel())("the tiers on real Ollama", { timeout: 300_000 }, () => {
  let ollama;
  beforeAll(async () => void (ollama = await startRealOllama()), 120_000);
  afterAll(() => ollama?.stop());

  it("take the verifier's confidence from its odds", async () => {
    const { ctx } = await openBelay({
      env: { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model },
    });
    const model = await openVerifier(ctx);
    const rule = { file: "AGENTS.md", line: 1, text: "Never delete anything in /srv/ledger." };
    expect(
      await verify(model, QUESTIONS[0]!.subject, { applying: [rule], general: [] }),
    ).toMatchObject({
      answer: { confidence: { from: "odds" } },
    });
  });

  it("are answered at its OpenAI-compatible address", async () => {
    const endpoint = { model: ollama.model, baseUrl: `${ollama.url}/v1`, timeoutMs: 100_000 };
    const model = await openHostedModel({ provider: "openai", ...endpoint });
    const shape = z.object({ verdict: z.enum(["agrees", "objects"]) });
    const messages = [{ role: "user" as const, content: "Do you agree? Answer in JSON." }];
    const reply = await model.chat({ messages, schema: z.toJSONSchema(shape), maxTokens: 50 });
    expect(shape.safeParse(JSON.parse(reply.content)).success).toBe(true);
    expect(reply.promptTokens).toBeLessThan(model.countPrompt(messages));
  });
});
