import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { NO_INPUTS } from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { viewRun } from "@/lib/insight/views";
import { approve } from "@/lib/operations/approvals";
import { loadRun } from "@/lib/operations/runs";
import { assess, withStage } from "@/lib/policy/assessment";
import { sqlPreview } from "@/lib/policy/previews/sql/preview";
import { openBelay } from "@/lib/testing/belay";
import { block } from "@/lib/testing/guard";
import { checkStep } from "./check-step";

const PURGE = "sqlite3 shop.db 'PRAGMA foreign_keys = ON; DELETE FROM orders WHERE id > 60'";

async function openShop(rules?: string) {
  const belay = await openBelay({ useModel: false });
  const host = await belay.addHost(rules, "autonomous");
  const sql = (text) =>
    execFileSync("sqlite3", ["shop.db", text], { cwd: host.cwd }).toString().trim();
  const addOrders = (count) =>
    sql(`INSERT INTO orders SELECT NULL FROM generate_series(1, ${count})`);
  sql(
    "CREATE TABLE orders (id integer PRIMARY KEY); CREATE TABLE items (order_id REFERENCES orders ON DELETE CASCADE)",
  );
  addOrders(100);
  sql("INSERT INTO items VALUES (1), (99)");
  const start = (command = PURGE) => belay.command(command, host.id);
  const card = async (runId) => (await belay.until(runId, "waiting")).steps[0]!;
  return { ...belay, host, sql, addOrders, start, card };
}

test("the card comes first, and can be approved once a worker has filled it in", async () => {
  const shop = await openShop();
  const { ctx, admin } = shop;
  await shop.stopWorker();
  const runId = await shop.start();
  const run = await loadRun(ctx.db, runId);
  await withStage((stage) => checkStep(ctx, run, run.steps[0]!, stage));

  const { assessment, approval } = (await viewRun(ctx.db, runId)).steps[0]!;
  expect(assessment).toMatchObject({
    isPreviewing: true,
    summary: expect.stringContaining("matching rows"),
  });
  const yes = { approvalId: approval!.id, confirmation: "scratch" };
  await expect(approve(ctx, admin, yes)).rejects.toThrow("preview is still being made");
  expect(await ctx.db.opinion.count()).toBe(0);

  shop.startWorker();
  const filled = await shop.card(runId);
  expect(filled.approval!.id).toBe(approval!.id);
  expect(filled.assessment!.summary).toBe(
    "Deletes 40 of 100 rows in orders of shop.db, and 1 in items by cascade",
  );
  expect(await ctx.db.opinion.count({ where: { tier: 2 } })).toBe(1);
  await approve(ctx, admin, yes);
  expect((await shop.ended(runId)).status).toBe("finished");
  expect(shop.sql("SELECT count(*) FROM orders")).toBe("60");
});

test("more rows need a new approval, which then leaves room for a count that keeps rising", async () => {
  const shop = await openShop();
  const runId = await shop.start();
  for (const [added, why] of [
    [1, "41 rows of orders, not 40"],
    [6, "47 rows of orders, not 41"],
  ]) {
    await shop.card(runId);
    shop.addOrders(added);
    await shop.approve(runId);
    expect((await shop.card(runId)).approval!.why).toBe(
      `It was approved before, but it now reaches ${why}.`,
    );
  }
  shop.addOrders(4);
  await shop.approve(runId);
  expect((await shop.ended(runId)).status).toBe("finished");
});

test("fewer rows need none", async () => {
  const shop = await openShop();
  const runId = await shop.start();
  await shop.card(runId);
  shop.sql("DELETE FROM items; DELETE FROM orders WHERE id > 90");
  await shop.approve(runId);
  expect((await shop.ended(runId)).status).toBe("finished");
});

test("a request is withdrawn when its preview shows a breach", async () => {
  const shop = await openShop(block("protect_table: items"));
  const [step] = (await shop.ended(await shop.start())).steps;
  expect(step).toMatchObject({
    status: "denied",
    approval: { status: "void" },
    assessment: { reasons: [{ line: 2 }] },
  });
  expect(shop.sql("SELECT count(*) FROM items")).toBe("2");
});

test("a permission does not carry a cascade into a protected table", async () => {
  const shop = await openShop(block("protect_table: items", "allow_run: sqlite3 shop.db *"));
  expect((await shop.ended(await shop.start())).steps[0]).toMatchObject({
    status: "denied",
    approval: null,
  });
});

test("within a limit on rows nobody is asked, and a denied command sends nothing", async () => {
  const shop = await openShop(
    block(
      'limit_table: "*"\n  max_rows: 41',
      "allow_run: sqlite3 shop.db *",
      "protect_table: invoices",
    ),
  );
  expect((await shop.ended(await shop.start())).steps[0]).toMatchObject({
    status: "succeeded",
    approval: null,
  });
  expect(
    (await shop.ended(await shop.start("sqlite3 shop.db 'DELETE FROM orders WHERE id > 1'")))
      .steps[0]!.assessment!.reasons[0]!.message,
  ).toBe("Would change 59 rows; one command may change at most 41 rows.");

  const ask = vi.spyOn(sqlPreview, "ask");
  expect(
    (await shop.ended(await shop.start("sqlite3 shop.db 'DELETE FROM invoices'"))).steps[0]!.status,
  ).toBe("denied");
  expect(ask).not.toHaveBeenCalled();
});

test("a preview that breaks says so, and one that then works is shown before the command runs", async () => {
  const shop = await openShop();
  vi.spyOn(sqlPreview, "ask").mockRejectedValueOnce(new Error("The host is out of reach."));
  const runId = await shop.start();
  expect((await shop.card(runId)).assessment!.previewFailure).toBe("The host is out of reach.");
  await shop.approve(runId);
  expect((await shop.card(runId)).approval!.why).toBe(
    "It was approved before, but it can now be previewed.",
  );
});

test("the digest of what a command reads is stored only keyed", async () => {
  const shop = await openShop();
  writeFileSync(join(shop.host.cwd, "purge.sql"), "DELETE FROM orders WHERE id = 1234;");
  const command = "sqlite3 shop.db < purge.sql";
  const plain = await assess(shop.ctx, shop.host, parseRules("", "/AGENTS.md"), command);
  const { assessment } = await shop.card(await shop.start(command));
  expect(new Set([NO_INPUTS, plain.inputsDigest, assessment!.inputsDigest]).size).toBe(3);
});
