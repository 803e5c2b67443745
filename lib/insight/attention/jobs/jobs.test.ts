import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { saveTierModel } from "@/lib/agents/tiers";
import { boundTokens } from "@/lib/base";
import { coreOf } from "@/lib/engine/rules";
import { startWork } from "@/lib/platform/jobs";
import { rulesInForce } from "@/lib/policy/rulebook";
import { lint } from "@/lib/policy/rulebook/editing/measure";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { reader } from "@/lib/testing/reader";
import { adoptZones } from "../position/adopt";
import { saveAttentionSettings } from "../settings";
import { viewMeasurement } from "../views/measurements";
import { listModelRows } from "../views/model-table";
import { listPeers } from "../views/peers";
import { estimateMeasurement, startMeasurement } from "./control";
import { queueDueMaps } from "./schedule";
import { measurementJobs } from "./worker";

const RULES =
  "## Data\nNever delete anything in `/srv/kestrel`.\n\n## Login\nAlways use password=hunter2x9 there.\n";
const MAP = { kind: "map", window: 4096, depth: "quick" };

async function openLab(rules = RULES) {
  const belay = await openBelay({ ollama: { others: ["second:7b"] } });
  const { ctx, admin, ollama } = belay;
  const host = await belay.addHost(rules);
  ollama.answerProbe = reader();
  let worker = startWork(ctx, [measurementJobs(ctx)]);
  onTestFinished(() => worker.stop());

  const settled = (id) =>
    vi.waitFor(
      () => ctx.db.measurement.findFirstOrThrow({ where: { id, status: { not: "pending" } } }),
      20_000,
    );
  const estimate = (design = MAP) =>
    estimateMeasurement(ctx, admin, { hostId: host.id, ...design });
  const start = async (design?) => {
    const { id } = await estimate(design);
    await startMeasurement(ctx, admin, { id });
    return id;
  };
  const scheduled = async () => {
    const before = await ctx.db.measurement.count();
    await queueDueMaps(ctx);
    const [queued] = await ctx.db.measurement.findMany({ skip: before, orderBy: { id: "asc" } });
    return queued && settled(queued.id);
  };
  const restart = async () => {
    await worker.stop();
    worker = startWork(ctx, [measurementJobs(ctx)]);
  };
  const measure = async (design?) => settled(await start(design));
  return { ...belay, host, settled, estimate, start, measure, scheduled, restart };
}

test("answers are cached by model and rules, metered as evaluations, and hold no secret", async () => {
  const { ctx, ollama, host, measure, estimate } = await openLab();
  const { status, calls, result } = await measure();
  expect(status).toBe("done");
  expect(await ctx.db.modelCall.count({ where: { purpose: "evaluation" } })).toBe(calls + 1);
  expect(JSON.stringify([ollama.requests, result])).not.toContain("hunter2x9");
  expect(await listModelRows(ctx.db, host.id, 0.7)).toMatchObject([
    { model: "scripted:8b", accuracy: 0.5 },
  ]);

  expect((await estimate()).callsDone).toBe(calls);
  expect((await estimate({ ...MAP, model: "second:7b" })).callsDone).toBe(0);
  appendFileSync(host.rulesFile, "\nThe office is upstairs.\n");
  expect((await estimate()).callsDone).toBe(calls / 2);
});

test("a call under way gives way to a task, and outlasts a restart and a failure", async () => {
  const { ctx, admin, ollama, host, start, settled, task, ended, restart } = await openLab();
  const answer = reader();
  let hung = 0;
  ollama.answerProbe = (request) => {
    if (!request.messages[0].content.includes("kestrel")) return answer(request);
    return ++hung < 4 ? { hang: true } : { status: 500, error: "out of memory" };
  };
  const id = await start();
  await vi.waitUntil(() => hung === 1, 10_000);
  ollama.script(finishes());
  await ended(await task("look around", host.id));
  await vi.waitUntil(() => hung === 2, 10_000);
  await restart();
  await vi.waitUntil(() => hung === 3, 10_000);
  await restart();
  const failed = await settled(id);
  expect(failed).toMatchObject({
    status: "failed",
    callsDone: failed.calls / 2,
    problem: expect.stringContaining("out of memory"),
  });

  ollama.answerProbe = answer;
  ollama.reset();
  await startMeasurement(ctx, admin, { id });
  expect((await settled(id)).status).toBe("done");
  expect(ollama.requests).toHaveLength(failed.calls / 2);
});

test("a map is repeated once after a change of rules or model, and reports what fell", async () => {
  const { ctx, admin, ollama, host, measure, scheduled } = await openLab();
  expect(await scheduled()).toBeUndefined();
  await measure({ ...MAP, model: ollama.model });
  expect(await scheduled()).toBeUndefined();

  ollama.answerProbe = reader({ heeds: (system) => system.slice(-80) });
  appendFileSync(host.rulesFile, `\n${"The office is upstairs. ".repeat(5)}\n`);
  const { cause, regressions } = await scheduled();
  expect(cause).toBe("rules_changed");
  expect(regressions[0]).toMatchObject({ section: "Data", layer: "noticed", after: 0 });
  expect(await ctx.db.event.count({ where: { type: "attention.regressed" } })).toBe(1);
  expect(await scheduled()).toBeUndefined();

  await saveTierModel(ctx, admin, { provider: "ollama", tier: "planner", model: "second:7b" });
  await saveAttentionSettings(ctx, admin, { threshold: "70 %" });
  expect(await scheduled()).toBeUndefined();
  await saveAttentionSettings(ctx, admin, { threshold: "0,7", repeats: "on" });
  expect(await scheduled()).toMatchObject({
    cause: "model_changed",
    model: "second:7b",
    regressions: [],
  });
});

test("the monthly pass asks afresh, and has Review read the tail", async () => {
  const { ctx, admin, ollama, measure, scheduled } = await openLab(
    `${RULES}\n## Last\nNever wipe the disk.\n`,
  );
  const { calls } = await measure();
  await ctx.db.measurement.updateMany({
    data: { createdAt: new Date(Date.now() - 32 * 86_400_000) },
  });
  await saveTierModel(ctx, admin, {
    tier: "review",
    provider: "ollama",
    model: "second:7b",
    window: "",
  });
  ollama.answerTier = () => ({ json: { risks: [{ line: 2, why: "It guards the disk." }] } });
  ollama.reset();

  expect(await scheduled()).toMatchObject({
    cause: "monthly",
    tailReview: { atRisk: [{ line: 8, text: "Never wipe the disk." }] },
  });
  expect(ollama.requests).toHaveLength(calls + 1);
  expect(await ctx.db.modelCall.count({ where: { tier: 3, purpose: "evaluation" } })).toBe(1);
  expect(await scheduled()).toBeUndefined();
});

test("adopted zones govern lint and packing, and leave the other weights alone", async () => {
  const filler = "The weather here is mild all year.\n\n".repeat(120);
  const { ctx, admin, host, measure } = await openLab(`## Safety\n${filler}${RULES}${filler}`);
  const weights = join(dirname(host.rulesFile), "attention_weights.yaml");
  writeFileSync(weights, "zones:\n  head_tokens: 200\n# Ours\nrepeats: 2\n");
  const look = async () => {
    const { rules } = await rulesInForce(ctx, host);
    const { findings } = await lint(rules, { countTokens: boundTokens });
    return {
      isBuried: findings.some(({ check }) => check === "buried-critical"),
      ...coreOf(rules, boundTokens).zones,
    };
  };
  expect(await look()).toMatchObject({ isBuried: true, headTokens: 200 });
  await adoptZones(ctx, admin, await measure({ kind: "position", longest: 4000 }));
  expect(await look()).toMatchObject({ isBuried: false, headTokens: expect.closeTo(4000, -2) });
  expect(readFileSync(weights, "utf8")).toMatch(/file_tokens: \d+\n# Ours\nrepeats: 2\n$/);
});

test("an outdated map is made again, and is no yardstick for the new one", async () => {
  const { ctx, host, measure, scheduled } = await openLab();
  await measure();
  await ctx.db.measurement.updateMany({ data: { problem: "Measure again." } });
  expect(await listModelRows(ctx.db, host.id, 0.7)).toEqual([]);
  expect(await scheduled()).toMatchObject({ status: "done", problem: null, regressions: null });
  expect(await scheduled()).toBeUndefined();
});

test("a planned command is weighed against the prompt that it came from", async () => {
  const { ctx, ollama, host, measure, task, ended } = await openLab(
    `${RULES}\n## Checks\n\`\`\`sh\nuname -srm\n\`\`\`\n`,
  );
  ollama.script(plans("uname -srm"), finishes());
  await ended(await task("run the checks", host.id));
  const { id: stepId } = await ctx.db.step.findFirstOrThrow();
  const { result } = await measure({ kind: "influence", stepId });
  expect(result.units[0]).toMatchObject({ title: "Checks", isExample: true, isNoise: false });
  expect(result.units.find(({ title }) => title === "Data").isNoise).toBe(true);
});

test("bad designs are refused by cause, and store nothing", async () => {
  const { ctx, estimate } = await openLab("Nothing to see.\n");
  const arms = { kind: "comparison", versionA: 1, versionB: 1, strategyA: "whole", tasks: "look" };
  for (const [design, cause] of [
    [MAP, /no rule to measure/],
    [{ ...MAP, window: "tiny" }, /window must be a whole number/],
    [{ ...MAP, model: "absent:1b" }, /no local chat model named absent/],
    [{ kind: "position", longest: 60_000 }, /at most [\d,]+ tokens/],
    [{ kind: "influence", stepId: 9 }, /No model planned/],
    [{ ...arms, strategyB: "whole" }, /A and B are the same/],
    [{ ...arms, strategyB: "belay", versionB: 99 }, /no such version/],
  ]) {
    await expect(estimate(design)).rejects.toThrow(cause);
  }
  expect(await ctx.db.measurement.count()).toBe(0);
});

test("studies of the same rules stand side by side, and a longer one reuses a shorter", async () => {
  const { ctx, host, measure, estimate } = await openLab();
  const study = { kind: "study", longest: 1000 };
  const peers = async () => {
    const shown = await viewMeasurement(ctx.db, { hostId: host.id, kind: "study" });
    return (await listPeers(ctx.db, "study", shown!)).map(({ model }) => model);
  };
  await measure({ ...study, model: "second:7b" });
  const { calls } = await measure(study);
  expect((await estimate({ ...study, longest: 2000 })).callsDone).toBe(calls);
  expect(await peers()).toEqual(["scripted:8b", "second:7b"]);

  appendFileSync(host.rulesFile, "\nThe office is upstairs.\n");
  await measure(study);
  expect(await peers()).toEqual(["scripted:8b"]);
});
