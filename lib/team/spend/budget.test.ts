import { expect, test } from "vitest";
import { describeEvent } from "@/lib/team/audit/describe";
import { openLedger } from "@/lib/testing/ledger";
import { readBudget, saveBudget } from "./budget";
import { addMonths, dayOf, daysOf, startOf } from "./calendar";
import { DOLLAR, dollarsInput, exactDollars, formatDollars } from "./money";
import { listPrices } from "./prices";
import { removePrice, savePrice } from "./save-price";

test.each([
  ["2027-01", "Pacific/Kiritimati", "2026-12-31T10:00:00.000Z"],
  ["2027-01", "Asia/Kathmandu", "2026-12-31T18:15:00.000Z"],
  ["2026-03", "Europe/Berlin", "2026-02-28T23:00:00.000Z"],
  ["2026-04", "Europe/Berlin", "2026-03-31T22:00:00.000Z"],
  // The clocks skipped this midnight, and passed the next one twice.
  ["2023-10", "America/Asuncion", "2023-10-01T04:00:00.000Z"],
  ["2020-11", "America/Havana", "2020-11-01T04:00:00.000Z"],
])("%s in %s begins at %s", (month, zone, instant) => {
  const start = startOf(month, zone);
  expect(start.toISOString()).toBe(instant);
  expect(dayOf(start, zone)).toBe(`${month}-01`);
  expect(dayOf(new Date(start.getTime() - 1), zone)).toBe(daysOf(addMonths(month, -1)).at(-1));
});

test("amounts are readable on a page and exact in a file", () => {
  const amounts = [0, 20_000, 1_236_000, 0.1 * DOLLAR, 0.9999 * DOLLAR, 1200.5 * DOLLAR];
  expect(amounts.map(formatDollars).join(" ")).toBe(
    "$0.00 $0.00002 $0.00124 $0.10 $1.00 $1,200.50",
  );
  expect(amounts.map(exactDollars).join(" ")).toBe("0 0.00002 0.001236 0.1 0.9999 1200.5");
  expect(exactDollars(100 * DOLLAR)).toBe("100");
});

test("dollars can be typed in any ordinary way", () => {
  const typed = ["1200.5", " $1,200.50 ", "1200.500000", 1200.5];
  const parsed = typed.map((text) => dollarsInput("It", 2000).parse(text));
  expect(parsed).toEqual(Array(4).fill(1200.5 * DOLLAR));
});

test("bad settings are refused by name, and change nothing", async () => {
  const { store, admin, db } = await openLedger();
  const before = [await readBudget(db), await listPrices(db), await db.event.count()];
  for (const reviewCap of [
    "",
    " ",
    "-1",
    "1,5",
    "0,500",
    "1e3",
    ".",
    "0.0000001",
    "1000001",
    null,
  ]) {
    await expect(saveBudget(store, admin, { reviewCap, overallCap: 1 })).rejects.toThrow(
      "The review cap must be from $0 to $1,000,000.00",
    );
  }
  for (const livePercent of ["", "101", "1.5"]) {
    await expect(saveBudget(store, admin, { livePercent })).rejects.toThrow("from 0 to 100");
  }
  for (const timeZone of ["EST", "Mars/Olympus"]) {
    await expect(saveBudget(store, admin, { timeZone })).rejects.toThrow("IANA name");
  }
  const price = { provider: "openai", model: "m", perMillionIn: "1", perMillionOut: "2" };
  await expect(savePrice(store, admin, { ...price, perMillionOut: "" })).rejects.toThrow(
    "tokens out",
  );
  await expect(savePrice(store, admin, { ...price, provider: "ollama" })).rejects.toThrow(
    "provider",
  );
  await expect(removePrice(store, admin, price)).rejects.toThrow("No price was entered for m");
  for (const verb of [saveBudget, savePrice, removePrice]) {
    await expect(verb(store, { ...admin, role: "approver" }, price)).rejects.toThrow("admin role");
  }
  expect([await readBudget(db), await listPrices(db), await db.event.count()]).toEqual(before);
});

test("a change of a cap or a price is on record, with what it was before", async () => {
  const { store, admin, db } = await openLedger();
  const haiku = { provider: "anthropic", model: "claude-haiku-5-5" };
  await saveBudget(store, admin, { reviewCap: "20" });
  await savePrice(store, admin, { ...haiku, perMillionIn: 0, perMillionOut: 0, perCall: ".0125" });
  await removePrice(store, admin, haiku);

  const events = await db.event.findMany({ where: { userId: admin.id }, orderBy: { seq: "asc" } });
  const listed = "$0.10 in and $0.50 out per million tokens";
  expect(events.slice(-3).map(({ type, data }) => describeEvent(type, data, {}).detail)).toEqual([
    "Review cap: $15.00 to $20.00",
    `Before: ${listed}. After: $0.0125 a call.`,
    `Before: $0.0125 a call. After: ${listed}.`,
  ]);
});
