import { expect, test, vi } from "vitest";
import { openLedger, travelTo, USAGE } from "@/lib/testing/ledger";
import { saveBudget } from "./budget";
import { settle, sweepHolds } from "./holds";
import { PLANNER } from "./meter";
import { DOLLAR } from "./money";
import { removePrice, savePrice } from "./save-price";

const dollars = (amount) => BigInt(Math.round(amount * DOLLAR));

/** Leaves the next calls unanswered, until the function that it returns is called. */
function stall(sent) {
  let answer;
  const reply = new Promise((resolve) => (answer = () => resolve(USAGE)));
  sent.mockImplementation(() => reply);
  return answer;
}

test("concurrent calls hold the most that they could cost, and give back the rest", async () => {
  const { call, sent, rows } = await openLedger({ reviewCap: 3 });
  const answer = stall(sent);
  const calls = Promise.allSettled(Array.from({ length: 8 }, () => call()));
  await vi.waitFor(() => expect(sent).toHaveBeenCalledTimes(3));
  await expect(call()).rejects.toMatchObject({
    code: "over_budget",
    message: expect.stringMatching(/review cap of \$3.00 .* \$0.00 left.* cost \$1.00.* raise/),
  });

  answer();
  await calls;
  const billed = { charge: "billed", hold: dollars(1), cost: dollars(0.4), heldUntil: null };
  expect(await rows()).toMatchObject(Array(3).fill({ ...billed, ...USAGE }));
  await call();
  expect(sent).toHaveBeenCalledTimes(4);
});

test("the review cap counts only Review, and the overall cap every billed tier", async () => {
  const { call } = await openLedger({ reviewCap: 1, overallCap: 1.5 });
  await call({ tier: 2 });
  await call();
  await expect(call({ tier: 2 })).rejects.toThrow("The overall cap of $1.50");
});

test("local and free calls go on past a cap, and estimates take no room", async () => {
  const { call, rows, store, admin } = await openLedger({ overallCap: 1, planEstimate: 1000 });
  await call(PLANNER);
  await call();
  await saveBudget(store, admin, { reviewCap: 0, overallCap: 0 });
  await call({ provider: "ollama" });
  const free = { provider: "openai", model: "own", perMillionIn: 0, perMillionOut: 0 };
  await savePrice(store, admin, free);
  await call({ provider: "openai" }, "own");
  expect(await rows()).toMatchObject([
    { charge: "estimated", cost: dollars(1) },
    { charge: "billed", cost: dollars(0.4) },
    { charge: "estimated", cost: dollars(0.00003) },
    { charge: "billed", cost: 0n },
  ]);
});

test("a model with no price is not called, and a row keeps the price that it had", async () => {
  const { call, sent, rows, store, admin } = await openLedger();
  await call();
  await removePrice(store, admin, { provider: "anthropic", model: "dear" });
  await expect(call()).rejects.toMatchObject({
    code: "invalid",
    message: expect.stringMatching(/dear has no price.*Settings/),
  });
  expect(sent).toHaveBeenCalledTimes(1);

  await call({}, "claude-sonnet-5-6");
  expect(await rows()).toMatchObject([
    { perMillionIn: dollars(10_000), cost: dollars(0.4) },
    { perMillionIn: dollars(2), perMillionOut: dollars(10), cost: dollars(0.00016) },
  ]);
});

test("evaluations leave the last share of a cap to live runs", async () => {
  const { call } = await openLedger({ reviewCap: 2, livePercent: 40 });
  await call({ purpose: "evaluation" });
  await expect(call({ purpose: "evaluation" })).rejects.toThrow(
    "$0.80 left for evaluations, as the last 40% is kept for live runs",
  );
  await call();
});

test("an unknown cost is the whole hold, and a cost above the hold is recorded as it is", async () => {
  const { call, sent, rows, db } = await openLedger();
  sent.mockRejectedValueOnce(new Error("cut off, with password=very-Secret-991"));
  await expect(call()).rejects.toThrow("cut off");
  sent.mockResolvedValueOnce({ promptTokens: 30, completionTokens: null });
  await call();
  sent.mockResolvedValueOnce({ promptTokens: 200, completionTokens: 50, ending: "refused" });
  await call();

  expect(await rows()).toMatchObject([
    { charge: "assumed", cost: dollars(1), error: expect.not.stringContaining("Secret") },
    { charge: "assumed", cost: dollars(1) },
    { charge: "billed", cost: dollars(2.5) },
  ]);
  expect(await db.budgetMonth.findFirst()).toMatchObject({ reviewTaken: dollars(4.5) });
});

test("a lapsed hold is charged once, and an answer that still comes corrects it", async () => {
  const { call, sent, rows, db, store } = await openLedger();
  const totals = (amount) => ({ reviewTaken: dollars(amount), overallSpent: dollars(amount) });
  const answer = stall(sent);
  const calling = call();
  await vi.waitFor(() => expect(sent).toHaveBeenCalled());
  await sweepHolds(store);
  const [held] = await rows();
  expect(held.charge).toBe("held");

  await db.modelCall.updateMany({ data: { heldUntil: new Date(0) } });
  await Promise.all([sweepHolds(store), sweepHolds(store)]);
  await store.transact((tx) => settle(tx, held, { charge: "released" }));
  expect(await rows()).toMatchObject([{ charge: "assumed", cost: dollars(1), heldUntil: null }]);
  expect(await db.budgetMonth.findFirst()).toMatchObject(totals(1));

  answer();
  await calling;
  expect(await rows()).toMatchObject([{ charge: "billed", cost: dollars(0.4), error: null }]);
  expect(await db.budgetMonth.findFirst()).toMatchObject(totals(0.4));
});

test("a month begins at the team's midnight, and a call stays in the month that it began in", async () => {
  const { call, sent, rows } = await openLedger({ reviewCap: 1, timeZone: "Asia/Shanghai" });
  travelTo("2026-12-31T15:59:59Z");
  const answer = stall(sent);
  const december = call();
  await vi.waitUntil(() => sent.mock.calls.length === 1);
  await expect(call()).rejects.toThrow("December 2026");

  travelTo("2026-12-31T16:00:00Z");
  answer();
  await december;
  await call();
  expect(await rows()).toMatchObject([
    { day: "2026-12-31", month: "2026-12" },
    { day: "2027-01-01", month: "2027-01" },
  ]);
});

test("a cap warns once a month and again after a raise, and only that renders the pages", async () => {
  const { call, events, db, store, admin } = await openLedger({
    overallCap: 5,
    planEstimate: 1000,
  });
  await db.channel.create({ data: { name: "ops", kind: "slack", sealedUrl: "" } });
  const changed = vi.fn();
  store.onChange(changed);
  const spend = (count) => Promise.all(Array.from({ length: count }, () => call(PLANNER)));
  const warnings = async () => (await events("budget.warned")).map(({ data }) => data);

  travelTo("2026-12-10T00:00:00Z");
  await spend(3);
  expect(changed).not.toHaveBeenCalled();
  await spend(3);
  expect(changed).toHaveBeenCalledTimes(1);
  await saveBudget(store, admin, { overallCap: 10 });
  await spend(3);
  travelTo("2027-01-10T00:00:00Z");
  await spend(8);

  expect(await warnings()).toEqual([
    { cap: "overall", month: "2026-12", limit: 5 * DOLLAR, spent: 4 * DOLLAR },
    { cap: "overall", month: "2026-12", limit: 10 * DOLLAR, spent: 8 * DOLLAR },
    { cap: "overall", month: "2027-01", limit: 10 * DOLLAR, spent: 8 * DOLLAR },
  ]);
  const deliveries = await db.delivery.findMany();
  expect(deliveries).toHaveLength(3);
  expect(deliveries[0].message).toMatchObject({
    type: "budget.warning",
    summary: "80% of the overall cap for December 2026 is used",
    data: { capDollars: 5, spentDollars: 4 },
  });
});
