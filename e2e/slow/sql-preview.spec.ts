import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startDatabase } from "@/lib/testing/databases";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { addLocalHost, approve, runStatus, startRun } from "../support/steps";

test.skip(!process.env.BELAY_TEST_SANDBOX, "It needs bubblewrap.");

const SHOP = `
  CREATE TABLE orders (id int PRIMARY KEY, note text);
  CREATE TABLE order_items (order_id int REFERENCES orders ON DELETE CASCADE);
  CREATE INDEX ON order_items (order_id);
  INSERT INTO orders SELECT n, 'sent' FROM generate_series(1, 5000) AS n;
  INSERT INTO order_items SELECT n % 5000 + 1 FROM generate_series(1, 12000) AS n;
  ANALYZE`;

test("a card is there at once, its count fills in, and that many rows go", async ({
  belay,
  folder,
  page,
}) => {
  const db = await startDatabase("postgres", folder);
  const server = parseInt(readFileSync(join(folder, "postgres/postmaster.pid"), "utf8"));
  const signal = (name) => process.kill(server, name);
  try {
    db.run(SHOP);
    await page.goto(belay.server.url);
    await addLocalHost(page, folder);
    const start = (sql) => startRun(page, "Command", db.command(sql), "web-1 (supervised)");
    const card = page.getByRole("article");

    signal("SIGSTOP");
    await start("DELETE FROM orders WHERE id > 187");
    await expect(card).toContainText("It can be approved once its preview is in.");
    await expect(card.getByRole("button", { name: /Approve|glass/ })).toHaveCount(0);
    await page.screenshot({ path: "test-results/screenshots/sql-previewing.png" });
    signal("SIGCONT");

    await expect(card.getByRole("heading")).toHaveText(
      /^Deletes 4,813 of 5,000 rows in orders on localhost:\d+, and 11,440 in order_items by cascade$/,
    );
    await expect(page.getByRole("list", { name: "Trace" })).toContainText("Waiting for a person");
    await inspect(page, "sql-preview");
    await approve(page, "web-1");
    await expect(runStatus(page)).toHaveText("Finished");
    await expect(card).toContainText("DELETE 4813");

    await start(
      "ALTER TABLE orders DROP COLUMN note; DELETE FROM order_items WHERE is_old(order_id)",
    );
    await expect(card).toContainText("ACCESS EXCLUSIVE, which stops reads and writes");
    await expect(card).toContainText("It may change more than this");
    await inspect(page, "sql-preview-in-part");
  } finally {
    signal("SIGCONT");
    await db.close();
  }
});
