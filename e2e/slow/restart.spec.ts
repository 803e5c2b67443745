import { readFileSync } from "node:fs";
import { join } from "node:path";
import { finishes, plans } from "@/lib/testing/answers";
import { expect, test } from "../support/fixtures";
import { approve, runStatus, startRun } from "../support/steps";

const counted = (seconds) => `echo ran >> home/count; echo begun; sleep ${seconds}; echo ended`;
const count = (belay) => readFileSync(join(belay.dataDir, "practice/home/count"), "utf8");

test("killed at every step, Belay loses no run and repeats no command", async ({
  belay,
  ollama,
  page,
}) => {
  test.setTimeout(180_000);
  ollama.script({ hang: true }, plans(counted(45)));
  await startRun(page, "Task", "count once");
  await expect(page.getByText("has been planning for")).toBeVisible();
  await expect.poll(() => ollama.requests.length).toBe(1);
  await belay.restart("SIGKILL");

  await expect(runStatus(page)).toHaveText("Needs approval");
  await belay.restart("SIGKILL");

  await page.getByRole("button", { name: "Pause execution" }).click();
  await expect(page.getByText("Paused by")).toBeVisible();
  await approve(page);
  await expect(page.getByText("About to run")).toBeVisible();
  await belay.restart("SIGKILL");

  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByRole("group", { name: "Output" })).toHaveText("begun");
  await belay.restart("SIGKILL");

  await expect(runStatus(page)).toHaveText("Outcome unknown");
  await expect(page.getByRole("group", { name: "Output" })).toHaveText("begun");
  await page.screenshot({ path: "test-results/screenshots/unknown.png", fullPage: true });
  await page.getByLabel("What did you find?").fill("The count is there");
  await page.getByRole("button", { name: "It succeeded" }).click();
  await expect(runStatus(page)).toHaveText("Finished");
  expect(count(belay)).toBe("ran\n");

  await expect(page.getByRole("link", { name: "Go to the overview" })).toBeHidden();
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("list", { name: "Incidents" })).toContainText("outcome is unknown");
  await expect(page.getByRole("list", { name: "Incidents" })).toContainText("Acknowledged");
});

test("stopping Belay lets a running command finish, and the run goes on after a start", async ({
  belay,
  ollama,
  page,
}) => {
  ollama.script(plans(counted(4)), finishes());
  await startRun(page, "Task", "count once");
  await approve(page);
  await expect(page.getByRole("group", { name: "Output" })).toHaveText("begun");
  expect(await belay.server.stop("SIGTERM")).toBe(0);
  await expect(page.getByText("Not connected to Belay")).toBeVisible();
  await belay.restart("SIGTERM");

  await expect(runStatus(page)).toHaveText("Finished");
  await expect(page.getByRole("group", { name: "Output" })).toHaveText("begun ended");
  expect(count(belay)).toBe("ran\n");
});
