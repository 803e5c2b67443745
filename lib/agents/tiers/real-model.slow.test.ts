import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { z } from "zod";
import { QUESTIONS, verify } from "@/lib/agents/advisers";
import { analyse } from "@/lib/agents/analyst";
import { openHostedModel } from "@/lib/platform/models";
import { openModel } from "@/lib/team/settings";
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

  it("get claims from the analyst that cite the evidence", async () => {
    const { ctx } = await openBelay({
      env: { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model },
    });
    const evidence = [{ evidence_id: "E1", title: "An alert", text: "The disk is 97% full" }];
    const asked = { task_id: 7, incident_id: 1, addressed_to: "analyst", authorized_by: "admin" };
    const { result } = await analyse(
      await openModel(ctx, undefined, { window: 1024 }),
      { ...asked, evidence, missing_evidence: [] },
      { timeoutMs: 200_000, signal: new AbortController().signal },
    );
    expect(result.artifact?.claims[0]?.evidence_ids).toEqual(["E1"]);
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
