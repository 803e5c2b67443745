// Two processes press reviews against one cap, and one is killed with calls under way.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium, type Page } from "playwright";
import { startServer } from "@/e2e/support/server";
import { createAccount, visit } from "@/e2e/support/steps";
import { createStore } from "@/lib/platform/db";
import { LEASE_MS } from "@/lib/platform/jobs";
import { connectSqlite, databaseFile } from "@/lib/platform/storage";
import { DOLLAR, saveBudget } from "@/lib/team/spend";
import { type HostedRequest, startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { reviewed } from "@/lib/testing/tiers";
import { makeReviews, REVIEWS_EACH } from "./budget/reviews";
import { report } from "./report";

const CAP_DOLLARS = 6;
const KILLED = "killed";
const KILL_AFTER_CALLS = 10;
/** The provider keeps its own bill, at the model's list price in dollars a million tokens. */
const PRICE = { input: 2, output: 10 };

/** The dearest honest bill: few bytes to a token, and an answer that uses its whole allowance. */
function usageOf({ body }: HostedRequest): { input: number; output: number } {
  return { input: Math.ceil(Buffer.byteLength(JSON.stringify(body)) / 2), output: body.max_tokens };
}

function dollarsFor(request: HostedRequest): number {
  const { input, output } = usageOf(request);
  return (input * PRICE.input + output * PRICE.output) / 1e6;
}

/** The billed figure of both meters and of every table's last row. */
async function readTotals(page: Page): Promise<number[]> {
  await visit(page, "/spend");
  const meters = await page
    .getByRole("group", { name: /^(Review|Overall)$/ })
    .locator(".text-2xl")
    .allTextContents();
  const tables = await page
    .locator("table", { has: page.getByRole("columnheader", { name: "Billed" }) })
    .locator("tfoot td:nth-of-type(2)")
    .allTextContents();
  if (meters.length < 2 || tables.length === 0) throw new Error("The page shows no totals.");
  return [...meters, ...tables].map((text) => Number(/\$([\d.]+)/.exec(text)?.[1]));
}

async function measure(): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), "belay-"));
  const file = databaseFile(dataDir);
  const server = await startServer(["--port", "0", "--no-model", "--data", dataDir]);
  const browser = await chromium.launch({ executablePath: process.env.BELAY_TEST_BROWSER });
  const hosted = await startScriptedHosted();
  const db = connectSqlite(file);
  try {
    const page = await browser.newPage();
    await createAccount(page, server.setupLink ?? "", "Bench", "bench@example.com");
    await saveBudget(createStore(db), await db.user.findFirstOrThrow(), { reviewCap: CAP_DOLLARS });

    const start = (name: string): ChildProcess =>
      fork(import.meta.filename, [file, hosted.url, name]);
    const [killed, survivor] = [start(KILLED), start("survivor")];
    hosted.otherwise = (request) => {
      const calls = hosted.requests.filter(({ headers }) =>
        headers.authorization?.endsWith(KILLED),
      );
      if (calls.length >= KILL_AFTER_CALLS) killed.kill("SIGKILL");
      const delayMs = 2000 + (hosted.requests.length % 10) * 200;
      return { ...reviewed("agrees", "It is routine."), usage: usageOf(request), delayMs };
    };

    await Promise.all([once(killed, "message"), once(survivor, "message")]);
    for (const child of [killed, survivor]) child.send("go");

    let mostTaken = 0;
    const exits = Promise.all([once(killed, "exit"), once(survivor, "exit")]);
    while (!(await Promise.race([exits, setTimeout(20, false)]))) {
      const month = await db.budgetMonth.findFirst();
      mostTaken = Math.max(mostTaken, Number(month?.reviewTaken ?? 0) / DOLLAR);
    }

    // The server's sweep has until a lease has run out, and one round more.
    await setTimeout(2 * LEASE_MS);

    const rows = await db.modelCall.findMany();
    const count = (charge: string): number => rows.filter((row) => row.charge === charge).length;
    const ledger = Number(rows.reduce((sum, { cost }) => sum + cost, 0n)) / DOLLAR;
    const bill = hosted.requests.reduce((sum, request) => sum + dollarsFor(request), 0);
    const wanted = (bill / hosted.requests.length) * 2 * REVIEWS_EACH;
    if (killed.signalCode !== "SIGKILL" || count("assumed") === 0)
      throw new Error("No process was killed with calls under way.");
    if (survivor.exitCode !== 0) throw new Error("The other process failed.");
    if (wanted <= CAP_DOLLARS) throw new Error("All the reviews together fit under the cap.");

    const { reviewTaken, overallTaken } = await db.budgetMonth.findFirstOrThrow();
    const leaked = Math.max(
      ...[reviewTaken, overallTaken].map((it) => Math.abs(Number(it) / DOLLAR - ledger)),
    );
    const cents = (dollars: number): number => Math.round(dollars * 100);
    const gaps = (await readTotals(page)).map((total) => Math.abs(cents(total) - cents(ledger)));
    report([
      { name: "All 200 reviews would cost", value: wanted, unit: "dollars" },
      { name: "Answered", value: count("billed"), unit: "reviews" },
      {
        name: "Lost with the process, and charged in full",
        value: count("assumed"),
        unit: "reviews",
      },
      {
        name: "Most spent and held at once",
        value: mostTaken,
        unit: "dollars",
        target: CAP_DOLLARS,
      },
      { name: "The ledger", value: ledger, unit: "dollars", target: CAP_DOLLARS },
      { name: "The provider's own bill", value: bill, unit: "dollars", target: ledger },
      { name: "Holds left", value: count("held"), unit: "holds", target: 0 },
      { name: "Room still taken beyond the ledger", value: leaked, unit: "dollars", target: 0 },
      {
        name: `Furthest of ${gaps.length} totals on the page from the ledger`,
        value: Math.max(...gaps),
        unit: "cents",
        target: 0,
      },
    ]);
  } finally {
    await Promise.all([db.$disconnect(), browser.close(), hosted.close(), server.stop()]);
  }
}

const [file, providerUrl = "", name = ""] = process.argv.slice(2);
await (file ? makeReviews(file, providerUrl, name) : measure());
