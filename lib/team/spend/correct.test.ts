import { expect, test } from "vitest";
import { openLedger } from "@/lib/testing/ledger";
import { correctCharge } from "./correct";
import { DOLLAR } from "./money";
import { viewSpend } from "./report/view";

test("an admin corrects an assumed charge once, on record, and the cap has room again", async () => {
  const { call, sent, store, admin, db, events } = await openLedger({ reviewCap: 1.2 });
  sent.mockRejectedValueOnce(new Error("timed out"));
  await expect(call()).rejects.toThrow("timed out");
  await expect(call()).rejects.toThrow("review cap");
  const [{ id: callId }] = (await viewSpend(store)).assumedCalls;
  const correction = { callId, cost: "0.05", reason: "From the usage page" };
  await expect(correctCharge(store, { ...admin, role: "approver" }, correction)).rejects.toThrow(
    /admin/,
  );

  await correctCharge(store, admin, correction);
  await expect(correctCharge(store, admin, correction)).rejects.toThrow("no longer assumed");
  expect((await events("budget.charge_corrected")).map(({ data }) => data)).toMatchObject([
    { callId, before: DOLLAR, after: DOLLAR / 20, reason: correction.reason },
  ]);
  expect(await db.emergency.count({ where: { openKey: { not: null } } })).toBe(0);
  await call();
  const { total, assumedCalls } = await viewSpend(store);
  const { reviewTaken } = await db.budgetMonth.findFirstOrThrow();
  expect([total.billed, Number(reviewTaken), assumedCalls]).toEqual([
    0.45 * DOLLAR,
    0.45 * DOLLAR,
    [],
  ]);

  await expect(call()).rejects.toThrow("review cap");
  expect(await db.emergency.count({ where: { openKey: { not: null } } })).toBe(1);
});

test("a correction that lowers nothing leaves the warning that calls are refused", async () => {
  const { call, sent, store, admin, db } = await openLedger({ reviewCap: 1.5 });
  sent.mockRejectedValueOnce(new Error("timed out"));
  await expect(call()).rejects.toThrow("timed out");
  await expect(call()).rejects.toThrow("review cap");
  await correctCharge(store, admin, { callId: 1, cost: "1", reason: "It was billed in full" });
  expect(await db.emergency.count({ where: { openKey: { not: null } } })).toBe(1);
});

test("a review that its hold keeps out warns once, though little of the cap is used", async () => {
  const { call, store, db } = await openLedger({ reviewCap: 1.2 });
  await call();
  await expect(call({ purpose: "evaluation" })).rejects.toThrow("review cap");
  expect(await db.emergency.count()).toBe(0);
  for (let tries = 0; tries < 2; tries += 1) await expect(call()).rejects.toThrow("review cap");
  expect((await db.emergency.findMany()).map(({ message }) => message.summary)).toEqual([
    expect.stringMatching(/^Paid calls are refused with 33% of the review cap/),
  ]);
  expect((await viewSpend(store)).caps.map(({ hasWarned }) => hasWarned)).toEqual([true, false]);
});
