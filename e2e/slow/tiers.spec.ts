import { spawn } from "node:child_process";
import { join } from "node:path";
import type { Page } from "playwright/test";
import { databaseFile, openDatabase, readMigrations } from "@/lib/platform/storage";
import { finishes, OLD_LOGS, plans } from "@/lib/testing/answers";
import { type ScriptedHosted, startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { ableVerifier, reviewed, verdict } from "@/lib/testing/tiers";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { comeAlive, openDialog, runStatus, startRun, visit } from "../support/steps";

let hosted: ScriptedHosted;
test.beforeEach(async ({ belay, ollama, page }) => {
  void belay;
  hosted = await startScriptedHosted();
  hosted.otherwise = () => reviewed("agrees", "It is routine.");
  ollama.answerTier = ableVerifier(() => verdict(0.03));

  await visit(page, "/settings/models");
  const provider = page.locator("form", { hasText: "Save review" }).getByLabel("Provider");
  await comeAlive(provider);
  await provider.selectOption("Anthropic");
  await page.getByLabel("Address").fill(hosted.url);
  await page.getByLabel("API key").fill("sk-test-key");
  await save(page, "Save review");
});
test.afterEach(() => hosted.close());

async function save(page: Page, name: string) {
  await page.getByRole("button", { name }).click();
  const form = page.locator("form", { has: page.getByRole("button", { name }) });
  await expect(form.getByText("Saved.")).toBeVisible();
}

const opinions = (page: Page) => page.getByRole("list", { name: "Model opinions" });

test("each trigger calls Review, until the budget is used up", async ({ belay, ollama, page }) => {
  await test.step("no trigger", async () => {
    await startRun(page, "Command", "touch tmp/calm");
    await expect(opinions(page)).toContainText(/Verify has no objection.*97% sure/);
    await expect(opinions(page)).not.toContainText("Review");
  });

  await test.step("confidence", async () => {
    ollama.answerTier = ableVerifier(() => verdict(0.45));
    await startRun(page, "Command", "touch tmp/doubt");
    await expect(opinions(page)).toContainText(/Review has no objection.*Verify is 55% sure/);
    ollama.answerTier = ableVerifier(() => verdict(0.03));
  });

  await test.step("risk", async () => {
    await startRun(page, "Command", OLD_LOGS);
    await expect(opinions(page)).toContainText(/Review has no objection.*It deletes files/);
  });

  await test.step("load", async () => {
    await visit(page, "/settings/models");
    await page.getByLabel("CPU over").fill("1");
    await save(page, "Save triggers");
    // The past five minutes are written in, and the loop keeps any real sample from being idle.
    const loop = spawn("sh", ["-c", "while :; do :; done"]);
    const db = openDatabase(
      databaseFile(belay.dataDir),
      readMigrations(join(import.meta.dirname, "../..")),
    );
    try {
      const data = Array.from({ length: 21 }, (_, ago) => {
        return { hostId: 1, at: new Date(Date.now() - ago * 15_000), cpuPercent: 45 };
      });
      await db.$transaction([db.loadSample.deleteMany(), db.loadSample.createMany({ data })]);
      await startRun(page, "Command", "touch tmp/busy");
      await expect(opinions(page)).toContainText(/Review has no objection.*over 1% for 5 minutes/);
    } finally {
      loop.kill();
      await db.$disconnect();
    }
  });

  await test.step("an exhausted budget", async () => {
    const calls = hosted.requests.length;
    await visit(page, "/settings/budget");
    await page.getByLabel("Review cap").fill("0.01");
    await save(page, "Save budget");
    await startRun(page, "Command", OLD_LOGS);
    await expect(opinions(page)).toContainText(/Verify has no objection.*Review is over budget/);
    await expect(runStatus(page)).toHaveText("Needs approval");
    await inspect(page, "over-budget");
    expect(hosted.requests).toHaveLength(calls);
  });
});

test("an objection fills in, and is sent back or overruled", async ({ ollama, page }) => {
  let object!: () => void;
  const objection = reviewed("objects", "The rules ask for a look at the disk first.", [28]);
  hosted.otherwise = () => new Promise((resolve) => (object = () => resolve(objection)));
  ollama.script(plans(OLD_LOGS), plans("rm -f home/absent"), finishes());

  await startRun(page, "Task", "tidy the logs");
  await expect(opinions(page)).toContainText("Review is checking");
  await expect(page.getByRole("button", { name: "Approve", exact: true })).toBeEnabled();
  await expect.poll(() => hosted.requests.length).toBe(1);
  hosted.otherwise = () => objection;
  object();
  await expect(opinions(page)).toContainText(/Review objects.*AGENTS.md, line 28/);
  await expect(page.getByRole("button", { name: "Approve anyway" })).toBeEnabled();
  await inspect(page, "objection");

  await page.getByRole("button", { name: "Send back to the planner" }).click();
  await expect(page.getByRole("button", { name: "Approve anyway…" })).toBeVisible();
  expect(ollama.requests[1]!.messages[1]!.content).toContain("a look at the disk first");
  await openDialog(page, "Approve anyway…");
  await expect(page.getByRole("dialog")).toContainText("Review objects");
  await page.getByLabel("to confirm").fill("practice");
  await page.getByRole("button", { name: "Approve and run" }).click();
  await expect(page.getByRole("list", { name: "Trace" })).toContainText("overruling Review");
});
