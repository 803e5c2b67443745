import { writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startWarming } from "@/lib/agents/planner";
import { finishes } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { lastSeen, rulesInForce } from "../in-force";
import { chooseRules } from "./choose";

const RULES = `# Rules

!CRITICAL Never share the root password.

## Certificates

Renew them with certbot.

## Mail

Flush the queue with postqueue.
`;
const TASK = "the padlock is gone";
const meaning = (text) => (/padlock|certbot/.test(text) ? [1, 0] : [0, 1]);

async function openWith(ollama = {}) {
  const belay = await openBelay({ ollama });
  const host = await belay.addHost(RULES);
  await lastSeen(belay.ctx);
  const inForce = async () => (await rulesInForce(belay.ctx, host)).rules;
  return {
    ...belay,
    host,
    choose: async (task) => chooseRules(belay.ctx, await inForce(), task),
    async edit(from, to) {
      writeFileSync(host.rulesFile, RULES.replace(from, to));
      await inForce();
    },
    /** Gives the span of the trace that says how the rules were chosen. */
    async run(task = TASK) {
      belay.ollama.script(finishes());
      const { status, trace } = await belay.ended(await belay.task(task, host.id));
      expect(status).not.toBe("failed");
      const { tone, fields } = trace.find(({ name }) => name === "Pack prompt")!;
      return { tone, text: fields.map((field) => ("text" in field ? field.text : "")).join("\n") };
    },
    warm() {
      const warming = startWarming(belay.ctx, 0);
      onTestFinished(warming.stop);
      return warming;
    },
  };
}

describe("choosing rules", () => {
  it("is by words alone without an embedder, and cached until an edit", async () => {
    const belay = await openWith();
    expect((await belay.run("flush mail")).text).toMatch(/^By the task's words \(.*Cache miss/);
    expect((await belay.run("flush mail")).text).toContain("Cache hit");
    await belay.edit("postqueue", "postfix");
    expect((await belay.run("flush mail")).text).toContain("Cache miss");
    expect(belay.ollama.requests[2].messages[0].content).toContain("postfix");
  });

  it("is by meaning too with one, which sees no secret and only what an edit changed", async () => {
    const embed = vi.fn(meaning);
    const belay = await openWith({ embed });
    expect((await belay.run()).text).toContain("by its meaning through scripted-embedder");
    expect(belay.ollama.requests[0].messages[0].content).toContain("certbot");

    embed.mockClear();
    await belay.edit("postqueue.", "postqueue, password=hunter2hunter2");
    await belay.choose(TASK);
    expect(embed.mock.calls).toEqual([[expect.stringMatching(/^## Mail(?!.*hunter2)/s)]]);
  });

  it("goes on when the embedder fails, says so on the run, and tries again", async () => {
    const embed = vi.fn(meaning).mockRejectedValueOnce(new Error("out of memory"));
    const belay = await openWith({ embed });
    expect(await belay.run()).toMatchObject({
      tone: "caution",
      text: expect.stringContaining("failed (out of memory)"),
    });
    expect((await belay.choose(TASK)).selection.sectionIds[0]).toBe("certificates");
  });

  it("does not wait for one that hangs", async () => {
    const belay = await openWith({ embed: () => new Promise(() => {}) });
    expect((await belay.run()).text).toContain("Embedding took over 3 seconds.");
  });
});

describe("warming", () => {
  it("sends ahead the start of the real prompt, with its options, and again after an edit", async () => {
    const belay = await openWith();
    const { sentAhead, requests } = belay.ollama;
    belay.warm();
    await vi.waitUntil(() => sentAhead.length === 1, 10_000);
    await belay.edit("password", "key");
    await vi.waitUntil(() => sentAhead.length === 2, 10_000);
    await belay.run();

    const { messages, options, keep_alive, shift } = requests[0];
    const prefix = sentAhead[1].messages[0].content;
    expect(prefix).toContain("root key");
    expect(messages[0].content.slice(0, prefix.length)).toBe(prefix);
    expect(sentAhead[1]).toMatchObject({
      keep_alive,
      shift,
      options: { ...options, num_predict: 1 },
    });
  });

  it("caches the ten most frequent tasks", async () => {
    const belay = await openWith({ embed: meaning });
    const often = Array.from({ length: 10 }, (_, index) => `task ${index}`);
    const run = { kind: "task", status: "finished", searchText: "" } as const;
    await belay.ctx.db.run.createMany({
      data: [...often, ...often, "rare"].map((title) => {
        return { ...run, title, hostId: belay.host.id, requesterId: belay.admin.id };
      }),
    });
    const warming = belay.warm();
    await vi.waitUntil(() => belay.ctx.loading.choices.size === 10, 10_000);
    await warming.stop();
    for (const task of often) expect((await belay.choose(task)).wasCached).toBe(true);
    expect((await belay.choose("rare")).wasCached).toBe(false);
  });

  it("leaves Ollama alone while a task is being planned", async () => {
    const embed = vi.fn(meaning);
    const belay = await openWith({ embed });
    belay.ollama.script({ hang: true });
    await belay.task(TASK, belay.host.id);
    await vi.waitUntil(() => belay.ollama.requests.length === 1, 10_000);
    embed.mockClear();

    const looked = vi.spyOn(belay.ctx.models, "embedder");
    belay.warm();
    await vi.waitFor(() => expect(looked).toHaveResolved(), 10_000);
    await setTimeout(100);
    expect(belay.ollama.sentAhead).toEqual([]);
    expect(embed).not.toHaveBeenCalled();
  });

  it("brings the planner back when the embedder pushed it out", async () => {
    const belay = await openWith({ embed: meaning, crowded: true });
    belay.warm();
    await vi.waitUntil(() => belay.ollama.sentAhead.length === 2, 10_000);
    expect((await belay.run()).text).toContain("Ollama unloaded scripted:8b");
  });
});
