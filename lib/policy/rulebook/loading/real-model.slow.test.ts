import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { buildPrompt } from "@/lib/agents/planner";
import { selectRules } from "@/lib/engine/rules";
import { connectOllama } from "@/lib/platform/models";
import { openModel } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { hasRealModel, startRealOllama, TEST_EMBEDDER } from "@/lib/testing/real-ollama";
import { rulesInForce } from "../in-force";
import { chooseRules } from "./choose";
import { openEmbedder, vectorOf } from "./vectors";

const ENGLISH = `## Certificates

Renew TLS certificates with certbot before they expire.

## Mail

Flush the postfix queue when delivery stalls.

## Backups

!CRITICAL Never delete \`/var/backups\`.

## Accounts

Lock the login of an employee who has left.
`;
const CHINESE = `## 日志

[禁止] 不要删除 \`/var/db\`。

清理日志前，先查看磁盘用量（超过 85% 时）。
`;

describe.skipIf(!hasRealModel() || !hasRealModel(TEST_EMBEDDER))(
  "in a real Ollama",
  { timeout: 120_000 },
  () => {
    let ollama;
    beforeAll(async () => void (ollama = await startRealOllama()), 120_000);
    afterAll(() => ollama?.stop());

    async function open(text) {
      const belay = await openBelay({
        env: { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model },
      });
      const { ctx } = belay;
      const { rules } = await rulesInForce(ctx, await belay.addHost(text));
      return { ctx, rules, model: await openModel(ctx) };
    }

    it("a reworded task finds its rule by meaning, and the planner stays loaded", async () => {
      const { ctx, rules } = await open(ENGLISH);
      const task = "browsers warn that our https site is insecure";
      // Beforehand, so that a busy machine does not run into the time limit.
      const embedder = (await openEmbedder(ctx))!;
      for (const text of [task, ...rules.sections.map((section) => section.text)]) {
        await vectorOf(ctx, embedder, text);
      }

      expect(selectRules(rules, task).sectionIds).toEqual([]);
      expect((await chooseRules(ctx, rules, task)).selection).toMatchObject({
        via: "lexical+semantic",
        sectionIds: ["certificates"],
      });
      const { models } = await connectOllama(ollama.url, AbortSignal.timeout(60_000)).ps();
      expect(models.map(({ name }) => name).sort()).toEqual([embedder.name, ollama.model]);

      const long = "rule ".repeat(520);
      expect(await embedder.embed(`${long} mail`)).not.toEqual(await embedder.embed(`${long} tax`));
    });

    it.each([
      ["English", ENGLISH, "flush the mail queue", "postfix"],
      ["Chinese", CHINESE, "清理日志", "磁盘用量"],
    ])("a packed prompt in %s is counted as the server counts it", async (_, text, task, rule) => {
      const { rules, model } = await open(text);
      const brief = {
        task,
        rules,
        hostFacts: [],
        history: [],
        actions: [],
        mayWriteCommand: true,
        mayFinish: true,
      };
      const { messages } = buildPrompt(model, brief);
      expect(messages[0].content).toContain(rule);
      const reply = await model.chat({ messages, schema: { type: "object" }, maxTokens: 1 });
      expect(model.countPrompt(messages)).toBe(reply.promptTokens);
    });
  },
);
