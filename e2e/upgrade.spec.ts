import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "./support/fixtures";
import { BIN, runBelay, startServer } from "./support/server";
import { approve, runStatus, signIn, startRun, visit } from "./support/steps";

/** This release with one more migration. Returns its command. */
function makeNextRelease(folder) {
  const [root, next] = [dirname(dirname(BIN)), join(folder, "next")];
  for (const name of ["bin", "dist", "prisma", "examples", "package.json", "next.config.mjs"])
    cpSync(join(root, name), join(next, name), { recursive: true });
  for (const name of [".next", "public", "node_modules"])
    symlinkSync(join(root, name), join(next, name));
  const migration = join(next, "prisma/migrations/99990101000000_next");
  mkdirSync(migration);
  writeFileSync(join(migration, "migration.sql"), 'ALTER TABLE "Approval" ADD "next" TEXT;');
  return join(next, "bin/belay.mjs");
}

test("an upgrade keeps a pending approval, and rolling it back repeats no command @slow", async ({
  belay,
  folder,
  modelEnv,
  page,
}) => {
  const data = ["--data", belay.dataDir];
  await startRun(page, "Command", "echo ran >> home/count");
  await expect(runStatus(page)).toHaveText("Needs approval");
  const nightly = runBelay(["backup", join(folder, "backups"), ...data]).stdout.trim();
  expect(runBelay(["audit", "verify", "--data", nightly]).status).toBe(0);

  await belay.server.stop();
  const port = ["--port", new URL(belay.server.url).port];
  belay.server = await startServer([...port, ...data], modelEnv, makeNextRelease(folder));
  await approve(page);
  await expect(runStatus(page)).toHaveText("Finished");

  const [, backup] = /To go back, restore (\S+)/.exec(belay.server.output())!;
  await page.goto("about:blank");
  await belay.server.stop();
  expect(runBelay(["start", ...port, ...data]).stderr).toContain("written by a newer Belay");
  expect(runBelay(["restore", backup!, ...data]).stdout).toContain("will start paused");
  await belay.restart("SIGTERM");

  await page.goto(belay.server.url);
  await signIn(page, "admin@example.com");
  await expect(page.getByText("Paused by a restore")).toBeVisible();
  await visit(page, "/runs/1");
  await expect(runStatus(page)).toHaveText("Cancelled");
  await page.screenshot({ path: "test-results/screenshots/restored.png" });
  expect(readFileSync(join(belay.dataDir, "practice/home/count"), "utf8")).toBe("ran\n");
});
