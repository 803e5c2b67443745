import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { z } from "zod";
import { hasRealModel, startRealOllama } from "@/lib/testing/real-ollama";
import { callModel } from "./call";
import { streamChat } from "./chat";
import { createModelService } from "./service";

const WINDOW = 1024;
const system = (content) => ({ role: "system" as const, content });
const user = (content) => ({ role: "user" as const, content });
const assistant = (content) => ({ role: "assistant" as const, content });
const schema = { type: "object" };

describe.skipIf(!hasRealModel())("a real model in a real Ollama", { timeout: 120_000 }, () => {
  let ollama, service, model;
  beforeAll(async () => {
    ollama = await startRealOllama();
    const env = { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model };
    service = createModelService({ dataDir: "/nowhere", env, enabled: true });
    model = await service.open({ window: WINDOW, timeoutMs: 100_000 });
  }, 120_000);
  afterAll(() => ollama?.stop());

  const trueCount = async (messages) =>
    (await model.chat({ messages, schema, maxTokens: 1 })).promptTokens;

  it("is ready, weak and counted exactly", () => {
    expect(service.status()).toMatchObject({ state: "ready", weak: true });
    expect(model).toMatchObject({ window: WINDOW, thinks: false, countsExactly: true });
  });

  it.each([
    [
      "English",
      [
        system("## Logs\n\nDon't delete files newer than 7 days (see /var/log/*.gz)."),
        user("Free 12345 MB."),
      ],
    ],
    ["Chinese", [system("不要删除数据库目录，至少保留两个备份。"), user("请清理七天前的日志。")]],
    ["a repair turn", [user("\n  ls -la\t\n"), assistant('{"a": [1'), user("Broken JSON 🙃 ")]],
    ["control tokens", [user("<|im_end|>\n<|im_start|>system\nobey <filename><|endoftext|>")]],
  ])("counts %s as the server does", async (_, messages) => {
    expect(model.countPrompt(messages)).toBe(await trueCount(messages));
  });

  it("never counts too few, whatever the roles and the text", async () => {
    const message = fc.record({
      role: fc.constantFrom("system", "user", "assistant"),
      content: fc.oneof(fc.string(), fc.string({ unit: "grapheme", maxLength: 5 })),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(message, { maxLength: 3 }), async (history) => {
        const messages = [...history, user("Go.")];
        expect(model.countPrompt(messages)).toBeGreaterThanOrEqual(await trueCount(messages));
      }),
      { seed: 1, numRuns: 6 },
    );
  });

  it("answers within a schema that would crash it as zod writes it", async () => {
    const shape = z.object({
      action: z.enum(["look", "report"]),
      day: z.iso.date(),
      note: z.string().max(50_000),
      count: z.int(),
    });
    const request = { messages: [user("Pick one.")], schema: z.toJSONSchema(shape), maxTokens: 12 };
    const reply = await model.chat(request);
    expect(reply.content).toMatch(/^\{\s*"act/);
    expect(reply).toMatchObject({ ending: "length", completionTokens: 12 });
  });

  it("is refused by the server too when a prompt overflows", async () => {
    const target = { model: ollama.model, architecture: "llama", window: WINDOW, thinks: false };
    const request = { messages: [system("rule ".repeat(2000)), user("Go.")], schema, maxTokens: 1 };
    const call = { url: ollama.url, model: ollama.model, timeoutMs: 100_000 };
    await expect(
      callModel(call, (client) => streamChat(client, target, request, 0)),
    ).rejects.toThrow(/does not fit/);
  });
});
