import { expect, onTestFinished, test } from "vitest";
import { settleRun } from "@/lib/operations/worker";
import { startWork } from "@/lib/platform/jobs";
import { listEmergencies, remindOfEmergencies } from "@/lib/team/notifications";
import { DOLLAR, monthOf, readBudget, saveBudget } from "@/lib/team/spend";
import { warnOfCaps } from "@/lib/team/spend/warn";
import { openBelay } from "@/lib/testing/belay";
import { openNotifying, soon } from "@/lib/testing/notifying";
import { stating } from "@/lib/testing/rulebook";
import { startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { acknowledgeEmergency } from "./acknowledge-emergency";
import { viewIncident } from "./view";
import { watchEmergencies } from "./watch";

const typesOf = async ({ db }) => (await listEmergencies(db)).map(({ message }) => message.type);

test("a lost command opens an incident, which is announced until someone acknowledges it", async () => {
  const belay = await openNotifying();
  const { ctx, admin } = belay;
  const pager = await belay.channel("webhook");
  async function loseCommand() {
    await belay.stopWorker();
    const runId = await belay.command("touch c", belay.host.id);
    await ctx.db.step.updateMany({ where: { runId }, data: { status: "running" } });
    belay.startWorker();
    await belay.until(runId, "unknown");
  }
  async function letTimePass() {
    const where = { remindAt: { not: null } };
    await ctx.db.emergency.updateMany({ where, data: { remindAt: new Date(0) } });
    await Promise.all([remindOfEmergencies(ctx), remindOfEmergencies(ctx)]);
  }

  await loseCommand();
  await letTimePass();
  await letTimePass();
  await soon(() => expect(pager.received).toHaveLength(3));
  expect(pager.payloads()).toMatchObject([
    {
      type: "incident.opened",
      data: { incidentId: 1, url: expect.stringMatching(/incidents\/1$/) },
    },
    ...Array(2).fill({ type: "emergency.reminder", data: { about: "incident.opened" } }),
  ]);

  await acknowledgeEmergency(ctx, admin, { emergencyId: 1 });
  await letTimePass();
  expect(await belay.deliveries()).toHaveLength(3);

  await loseCommand();
  expect(await typesOf(ctx)).toEqual(["incident.opened"]);
  const { status, origin, timeline } = await viewIncident(ctx.db, 1);
  expect([status, origin, await ctx.db.incident.count()]).toEqual([
    "acknowledged",
    "unknown_outcome",
    1,
  ]);
  expect(timeline.filter(({ type }) => type === "execution.lost")).toHaveLength(2);

  const settle = (runId) => settleRun(ctx, admin, { runId, succeeded: "true", note: "It ran." });
  await settle(2);
  expect(await typesOf(ctx)).toEqual(["incident.opened"]);
  await settle(1);
  expect(await typesOf(ctx)).toEqual([]);
});

test("a warning about a cap ends when that cap is raised, or with its month", async () => {
  const { ctx, admin } = await openBelay();
  const budget = await readBudget(ctx.db);
  for (const month of ["2020-01", monthOf(new Date(), budget.timeZone)]) {
    const totals = await ctx.db.budgetMonth.create({ data: { month, reviewSpent: 14 * DOLLAR } });
    await warnOfCaps(ctx.db, budget, totals);
  }
  expect(await typesOf(ctx)).toHaveLength(2);
  const watching = startWork(ctx, [{ ...watchEmergencies(ctx), everyMs: 20 }]);
  onTestFinished(() => watching.stop());
  await soon(async () => expect(await typesOf(ctx)).toHaveLength(1));
  await watching.stop();

  await saveBudget(ctx, admin, { overallCap: "90" });
  expect(await typesOf(ctx)).toEqual(["budget.warning"]);
  await saveBudget(ctx, admin, { reviewCap: "50" });
  expect(await typesOf(ctx)).toEqual([]);
});

test("unusable rules are one emergency for as long as they last", async () => {
  const belay = await openNotifying();
  const { ctx, admin } = belay;
  await belay.edit(stating("protekt: a"));
  expect(await typesOf(ctx)).toEqual(["rules.fallback"]);
  await acknowledgeEmergency(ctx, admin, { emergencyId: 1 });
  await belay.edit(stating("protekd: a"));
  expect(await typesOf(ctx)).toEqual([]);

  await belay.edit(stating("protect: host/a"));
  await belay.edit(stating("protekt: a"));
  expect(await typesOf(ctx)).toEqual(["rules.fallback"]);
  await belay.edit(stating("protect: host/a"));
  expect(await typesOf(ctx)).toEqual([]);
});

test("Ollama's absence is an emergency until it is back", async () => {
  const { ctx, ollama } = await openBelay();
  const watching = startWork(ctx, [{ ...watchEmergencies(ctx), everyMs: 20 }]);
  onTestFinished(() => watching.stop());
  await ollama.close();
  await soon(async () => expect(await typesOf(ctx)).toEqual(["model.down"]));

  const again = await startScriptedOllama({ port: Number(new URL(ollama.url).port) });
  onTestFinished(again.close);
  await soon(async () => expect(await typesOf(ctx)).toEqual([]));
});
