import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { approve, sendBack } from "@/lib/operations/approvals";
import { answerHook } from "@/lib/operations/hooks";
import { readRunEvents } from "@/lib/platform/db";
import { startWork } from "@/lib/platform/jobs";
import { rulesInForce } from "@/lib/policy/rulebook";
import { saveBudget } from "@/lib/team/spend";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { ableVerifier, reviewed, verdict } from "@/lib/testing/tiers";
import { opinionJobs } from "./advisers";
import { readOpinions } from "./opinions";
import { saveTierModel } from "./save-settings";

const RULES = `# Rules

Never work during a sale.

\`var/notes\` must hold plain text.

Never touch \`var/ledger\`.

API_TOKEN=ghp_${"a1B2".repeat(9)}
`;

async function openTiers({ mode = "supervised", useModel = true } = {}) {
  const belay = await openBelay({ useModel, ollama: { others: ["second:7b"] } });
  const { ctx, admin } = belay;
  const hosted = await startScriptedHosted();
  const host = await belay.addHost(RULES, mode as "supervised");
  const review = { provider: "anthropic", model: "claude-haiku-5-5", apiKey: "sk-key" };
  await saveTierModel(ctx, admin, { tier: "review", ...review, address: hosted.url });
  belay.ollama.answerTier = ableVerifier(() => verdict(0.02));
  hosted.otherwise = () => reviewed("agrees", "It is routine.");
  let advisers = startWork(ctx, opinionJobs(ctx));
  onTestFinished(() => advisers.stop().then(hosted.close));

  async function waiting(runId: number) {
    const { id: approvalId } = await belay.pendingApproval(runId);
    const opinions = () => readOpinions(ctx.db, approvalId);
    const settled = () =>
      vi.waitFor(async () => {
        expect((await opinions()).map(({ status }) => status)).not.toContain("pending");
        return opinions();
      }, 20_000);
    const events = async (type: string) =>
      (await readRunEvents(ctx.db, runId)).filter((it) => it.type === type).map((it) => it.data);
    return { runId, approvalId, opinions, settled, events };
  }
  return {
    ...{ ...belay, hosted, host, waiting },
    ask: async (text: string) => waiting(await belay.command(text, host.id)),
    stopAdvisers: () => advisers.stop(),
    startAdvisers: () => void (advisers = startWork(ctx, opinionJobs(ctx))),
  };
}

it("tells both tiers only what a hook sent, and that its machine is out of sight", async () => {
  const { ctx, admin, waiting, ollama, hosted } = await openTiers();
  const rule = { file: "/shop/AGENTS.md", line: 40, quote: "- confirm: rm" };
  const assessment = {
    ...{ verdict: "ask", risk: 65, factors: [], labels: [], summary: "Deletes a" },
    ...{ affected: [], affectedCount: 0, exact: true, readOnly: false, inputsDigest: "" },
    reasons: [{ message: "It needs a person.", ...rule }],
  };
  hosted.otherwise = () => reviewed("objects", "It is in use.", [1]);
  const call = { client: "Codex", machine: "laptop", cwd: "/shop", ruleVersion: "1", assessment };
  const { runId } = await answerHook(ctx, admin, { ...call, places: [], command: "rm a" });
  expect(await (await waiting(runId)).settled()).toMatchObject([
    { status: "agrees" },
    { status: "objects", answer: { cited: [{ line: 40, text: rule.quote }] } },
  ]);
  for (const request of [ollama.tierRequests.at(-1), hosted.requests.at(-1)]) {
    expect(JSON.stringify(request)).toMatch(/confirm: rm.*Belay cannot look at/);
    expect(JSON.stringify(request)).not.toContain("A person typed");
  }
});

describe("Verify", () => {
  it("settles a small change alone, with the rules that bear on it and its own model", async () => {
    const { ctx, admin, ask, ollama, hosted } = await openTiers();
    await saveTierModel(ctx, admin, { provider: "ollama", tier: "verify", model: "second:7b" });
    expect(await (await ask("touch var/notes")).settled()).toMatchObject([
      { tier: 2, status: "agrees", model: "second:7b", answer: { confidence: { percent: 98 } } },
    ]);
    const [system, user] = ollama.tierRequests.at(-1)!.messages.map(({ content }) => content);
    expect(system).toMatch(
      /R1: `var\/notes` must hold plain text.\nR2: Never work during a sale.$/,
    );
    expect(user).toMatch(/touch var\/notes[^]*Time: \w+day[^]*of disk is free/);
    expect(hosted.requests).toEqual([]);

    await (await ask("touch more")).settled();
    expect(ollama.tierRequests, "one test, and two opinions").toHaveLength(18);
  });

  it("is caught if it always says yes, and is then not asked", async () => {
    const { ctx, ask, ollama } = await openTiers();
    ollama.answerTier = () => verdict(0.001);
    expect(await (await ask("touch notes")).settled()).toMatchObject([
      { status: "unsure", answer: null, problem: expect.stringContaining("8 of 16") },
      { status: "agrees", triggers: [{ trigger: "confidence" }] },
    ]);
    expect(await ctx.db.qualification.findMany()).toMatchObject([{ passed: false, right: 8 }]);
    expect(ollama.tierRequests).toHaveLength(16);
  });

  it("leaves doubt, silence and nonsense to Review", async () => {
    const { ask, ollama } = await openTiers();
    for (const [reply, status] of [
      [verdict(0.4), "unsure"],
      [{ status: 500, error: "out of memory" }, "down"],
      [{ text: "{" }, "unreadable"],
    ] as const) {
      ollama.answerTier = ableVerifier(() => reply);
      const { settled, events } = await ask("touch notes");
      expect(await settled()).toMatchObject([{ status }, { status: "agrees" }]);
      expect(await events("review.called")).toMatchObject([{ trigger: "confidence" }]);
    }
  });

  it("objects however unsure, and is shown the rules for a program that the guard cannot read", async () => {
    const { ask, ollama } = await openTiers();
    ollama.answerTier = ableVerifier(() => verdict(0.65));
    const opinions = await (await ask(`cd var && ./purge ledger # ${"x".repeat(5000)}`)).settled();
    expect(opinions).toMatchObject([{ status: "objects" }, { tier: 3 }]);
    expect(ollama.tierRequests.at(-1)!.messages[0]!.content).toContain("var/ledger");
  });

  it("is asked again when the rules change under a request", async () => {
    const { ctx, ask, ollama, host } = await openTiers();
    const { settled, events } = await ask("touch notes");
    await settled();
    ollama.answerTier = ableVerifier(() => verdict(0.99));
    appendFileSync(host.rulesFile, "\nThe sale is on, so nothing must change.\n");
    await rulesInForce(ctx, host);
    await vi.waitUntil(async () => (await events("approval.rechecked")).length > 0, 20_000);
    expect(await settled()).toMatchObject([{ status: "objects" }]);
  });

  it("shows as unset with no model, as does Review", async () => {
    const { ctx, admin, ask } = await openTiers({ useModel: false });
    await saveTierModel(ctx, admin, { tier: "review", provider: "none" });
    const opinions = await (await ask("touch notes")).settled();
    expect(opinions.map(({ status }) => status)).toEqual(["unset", "unset"]);
  });

  it("is not asked about a read, even where one waits for a person", async () => {
    const { ask } = await openTiers({ mode: "suggest" });
    expect(await (await ask("ls")).opinions()).toEqual([]);
  });
});

describe("Review", () => {
  it("gets a high risk once, with all the rules masked, and stores every trigger", async () => {
    const { ask, ollama, hosted } = await openTiers();
    ollama.answerTier = ableVerifier(() => verdict(0.4));
    const [, opinion] = await (await ask("PGPASSWORD=swordfish99 mystery-tool")).settled();
    expect(opinion!.triggers.map(({ trigger }) => trigger)).toEqual(["risk", "confidence"]);
    expect(hosted.requests).toHaveLength(1);
    const sent = JSON.stringify(hosted.requests[0]!.body);
    expect(sent).toContain("3: Never work during a sale.");
    expect(sent).not.toMatch(/swordfish99|ghp_a1B2/);
  });

  it("is called for a change of permissions, whatever its risk", async () => {
    const belay = await openTiers();
    const { settled } = await belay.waiting(await belay.command("chmod 600 var/log/app/app.log"));
    expect((await settled())[1]!.triggers).toEqual([
      { trigger: "risk", why: "It changes permissions." },
    ]);
  });

  it("is called for a folder's permissions, and is not sent a secret that the command shows", async () => {
    const { ask, host, hosted } = await openTiers();
    appendFileSync(host.rulesFile, "\nThe replica takes Zebra77Quux at login.\n");
    mkdirSync(join(host.cwd, "d"));
    const opinions = await (await ask("PGPASSWORD=Zebra77Quux chmod 750 d")).settled();
    expect(opinions[1]!.triggers).toEqual([{ trigger: "risk", why: "It changes permissions." }]);
    expect(JSON.stringify(hosted.requests)).toMatch(/The replica takes (?!Zebra)/);
  });

  it("never passes for agreement when it refuses, is overloaded or is over budget", async () => {
    const { ctx, admin, ask, hosted } = await openTiers();
    const statusNow = async () => (await (await ask("mystery-tool")).settled())[1]!.status;
    hosted.otherwise = () => ({ ...reviewed("agrees", "Fine."), stop: "refusal" });
    expect(await statusNow()).toBe("unreadable");
    hosted.otherwise = () => ({ status: 529, headers: { "retry-after": "0" } });
    expect(await statusNow()).toBe("down");

    hosted.requests.length = 0;
    await saveBudget(ctx, admin, { reviewCap: "0" });
    expect([await statusNow(), hosted.requests]).toEqual(["over_budget", []]);
  });

  it("is asked again after a restart", async () => {
    const belay = await openTiers();
    belay.hosted.script({ hang: true });
    const { settled } = await belay.ask("mystery-tool");
    await vi.waitFor(() => expect(belay.hosted.requests).toHaveLength(1), 10_000);
    await belay.stopAdvisers();
    belay.startAdvisers();
    expect((await settled())[1]).toMatchObject({ status: "agrees" });
  });
});

describe("a person", () => {
  it("overrules only an objection that they have seen, on record", async () => {
    const { ctx, admin, ask, ollama, ended } = await openTiers();
    ollama.answerTier = ableVerifier(() => verdict(0.9));
    const { runId, approvalId, settled, events } = await ask("touch notes");
    await settled();
    await expect(approve(ctx, admin, { approvalId })).rejects.toThrow(/just come in/);
    await approve(ctx, admin, { approvalId, objectionsSeen: 1 });
    expect((await ended(runId)).status).toBe("finished");
    expect(await events("approval.voted")).toMatchObject([{ overruled: [2], awaited: [] }]);
  });

  it("sends an objection back to the planner", async () => {
    const belay = await openTiers();
    const { ctx, admin, ollama } = belay;
    ollama.answerTier = ableVerifier(() => verdict(0.9, "A sale is on."));
    ollama.script(plans("touch notes"), finishes());
    const { runId, approvalId, settled } = await belay.waiting(
      await belay.task("Note", belay.host.id),
    );
    await settled();
    await sendBack(ctx, admin, { approvalId });
    expect((await belay.ended(runId)).steps).toMatchObject([{ status: "rejected" }]);
    expect(ollama.requests[1]!.messages[1]!.content).toContain("Verify objects: A sale is on.");
  });

  it("need not wait: a late objection is only recorded, and a queued tier is not asked", async () => {
    const { ctx, admin, ask, ollama, ended, hosted } = await openTiers();
    let answer: (() => void) | undefined;
    ollama.answerTier = ableVerifier(
      () => new Promise((resolve) => (answer = () => resolve(verdict(0.6)))),
    );
    const [first, second] = [await ask("touch notes"), await ask("touch more")];
    await vi.waitFor(() => expect(answer).toBeDefined(), 20_000);
    for (const { approvalId } of [first, second]) await approve(ctx, admin, { approvalId });
    expect((await ended(first.runId)).status).toBe("finished");

    answer!();
    expect(await first.settled()).toMatchObject([{ late: true, answer: { stance: "objects" } }]);
    expect(await first.events("approval.voted")).toMatchObject([{ awaited: [2] }]);
    expect(await second.settled()).toMatchObject([{ status: "dropped" }]);
    expect(hosted.requests).toEqual([]);
  });
});
