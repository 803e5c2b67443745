import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { migrate, openDatabase } from "@/lib/platform/storage";
import { MIGRATIONS, openLedger, travelTo } from "@/lib/testing/ledger";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { PLANNER } from "../meter";
import { DOLLAR } from "../money";
import { viewSpend } from "./view";

const CENT = DOLLAR / 100;

async function withRuns(count, budget) {
  const ledger = await openLedger(budget);
  const { db, admin } = ledger;
  await db.host.create({ data: { name: "web-1", kind: "local", cwd: "/", rulesFile: "/" } });
  const run = {
    kind: "task",
    status: "finished",
    hostId: 1,
    requesterId: admin.id,
    searchText: "",
  };
  const createdAt = new Date("2026-11-30T23:30:00Z");
  await db.run.createMany({
    data: Array.from({ length: count }, (_, at) => ({
      ...run,
      createdAt,
      title: `task ${at + 1}`,
    })),
  });
  return ledger;
}

test("every table adds up to the month's ledger, with estimates apart", async () => {
  const { call, sent, store } = await withRuns(12);
  travelTo("2026-11-20T12:00:00Z");
  await call({ runId: 3 });
  travelTo("2026-12-02T12:00:00Z");
  for (let runId = 1; runId <= 12; runId++) await call({ ...PLANNER, runId }, "local");
  await call({ ...PLANNER, taskType: "warm-up" }, "local");
  travelTo("2026-12-03T12:00:00Z");
  await call({ runId: 3 });
  sent.mockRejectedValueOnce(new Error("cut off"));
  await expect(call({ purpose: "evaluation" })).rejects.toThrow();

  const spend = await viewSpend(store, "not a month");
  const total = { calls: 15, billed: 140 * CENT, estimated: 13 * 20_000 };
  expect(spend).toMatchObject({ total, assumed: { calls: 1, billed: DOLLAR }, topTier: null });
  const byDay = spend.days.flatMap(({ tiers }) => Object.values(tiers));
  const { tiers, models, taskTypes, hosts, requesters, runs, months } = spend;
  for (const lines of [byDay, tiers, models, taskTypes, hosts, requesters, runs, [months[0]]]) {
    const sum = (part) => lines.reduce((all, line) => all + line[part], 0);
    expect({ calls: sum("calls"), billed: sum("billed"), estimated: sum("estimated") }).toEqual(
      total,
    );
  }
  expect(spend.days[2].tiers[3].billed).toBe(140 * CENT);
  expect(runs[0]).toMatchObject({ name: "task 3", calls: 2, billed: 40 * CENT });
  expect(runs[10]).toMatchObject({ name: "All other calls", calls: 4 });
  expect(hosts.map(({ name }) => name)).toEqual(["No host", "web-1"]);
  expect(months[1]).toMatchObject({ name: "November 2026", billed: 40 * CENT });
});

test("the forecast carries on the last week's pace, or that of a younger ledger", async () => {
  const { call, store } = await openLedger();
  const review = async (month) => (await viewSpend(store, month)).caps[0].forecast?.billed;
  travelTo("2026-11-26T00:00:00Z");
  await call();
  expect(await review()).toBe(40 * CENT * (1 + 5));
  travelTo("2026-11-29T00:00:00Z");
  await call();
  travelTo("2026-12-04T00:00:00Z");
  expect(await review()).toBe((40 * CENT * 28) / 7);
  expect(await review("2026-11")).toBeUndefined();
});

test("latency is that of the answers in runs", async () => {
  const { call, sent, db, store, rows } = await withRuns(1);
  await call(PLANNER);
  sent.mockRejectedValueOnce(new Error("down"));
  await expect(call({ ...PLANNER, runId: 1 })).rejects.toThrow();
  const { id, ...row } = (await rows())[0];
  const data = Array.from({ length: 20 }, (_, at) => ({
    ...row,
    runId: id,
    durationMs: 1001 + at,
  }));
  await db.modelCall.createMany({ data });
  expect((await viewSpend(store)).latencies).toEqual([
    { tier: 1, calls: 20, medianMs: 1010, p95Ms: 1019 },
  ]);
});

test("a command counts once, for the last tier that was called on it", async () => {
  const { db, store } = await withRuns(1, { timeZone: "Europe/Berlin" });
  const answered = (tier, more) => ({ tier, status: "agrees", answer: {}, ...more });
  const request = {
    binding: "",
    ruleVersion: "",
    assessmentDigest: "",
    affectedDigest: "",
    why: "",
  };
  let position = 0;
  const add = (step, ...approvals) =>
    db.step.create({
      data: {
        ...{
          runId: 1,
          position: position++,
          command: "x",
          status: "succeeded",
          verdict: "ask",
          ...step,
        },
        approvals: {
          create: approvals.map((opinions) => ({
            ...{ ...request, status: "used", risk: 0, expiresAt: new Date() },
            opinions: { create: opinions },
          })),
        },
      },
    });
  await add({ verdict: "deny" });
  await add({ verdict: "allow" });
  await add({ readOnly: true }, []);
  await add({}, [answered(2)]);
  await add({}, [answered(2), { tier: 3, status: "unset" }]);
  await add({}, [answered(2), answered(3, { status: "unsure" })]);
  await add({}, [answered(2), answered(3)]);
  await add({}, [answered(2)], [{ tier: 2, status: "down" }, answered(3)]);
  await add({}, [answered(2), { tier: 3, status: "over_budget" }]);
  await add({}, [answered(2, { late: true })]);
  await add({}, [{ tier: 2, status: "dropped" }]);
  await add({}, []);
  await add({ status: "awaiting" }, [{ tier: 2 }]);
  await add({ status: "proposed", verdict: null });

  const settled = async (month) => (await viewSpend(store, month)).settled;
  expect(await settled("2026-12")).toEqual({ guard: 3, verify: 2, review: 2, person: 5 });
  expect(await settled("2026-11")).toEqual({ guard: 0, verify: 0, review: 0, person: 0 });
});

test("an upgrade keeps every call, and gives it the local estimate and the machine's day", async () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  onTestFinished(() => void vi.unstubAllEnvs());
  const file = join(scratchFolder(), "belay.db");
  const raw = new Database(file);
  migrate(raw, MIGRATIONS.slice(0, 1));
  const at = "'2026-11-30T16:00:00.000+00:00'";
  raw.exec(`
    INSERT INTO Host (name, kind, cwd, rulesFile) VALUES ('web-1', 'local', '/', '/');
    INSERT INTO User (id, name, email, updatedAt) VALUES ('u', 'Ada', 'a@example.com', ${at});
    INSERT INTO Run (kind, title, status, hostId, requesterId, searchText) VALUES ('task', 't', 'failed', 1, 'u', 't');
    INSERT INTO Event (seq, at, type, data, actorKind, runId) VALUES (1, ${at}, 'prompt.packed', '{"chosen":{"taskType":"log_cleanup"}}', 'system', 1);
    INSERT INTO ModelCall (id, runId, tier, model, promptTokens, completionTokens, durationMs, error, createdAt) VALUES
      (4, 1, 1, 'qwen3:8b', 900, 40, 1200, NULL, ${at}),
      (7, 1, 1, 'qwen3:8b', NULL, NULL, NULL, 'Stopped early.', ${at});`);
  const rows = () => raw.prepare("SELECT * FROM ModelCall").all();
  const before = rows();

  const db = openDatabase(file, MIGRATIONS);
  onTestFinished(() => db.$disconnect());
  expect(rows()).toMatchObject(before);
  expect(await db.modelCall.findMany()).toMatchObject(
    Array(2).fill({
      ...{ hostId: 1, requesterId: "u", taskType: "log_cleanup", day: "2026-12-01" },
      ...{ charge: "estimated", perCall: 20_000n, cost: 20_000n },
    }),
  );
  expect(await db.budgetMonth.findMany()).toMatchObject([
    { month: "2026-12", overallSpent: 40_000n, overallTaken: 0n },
  ]);
});
