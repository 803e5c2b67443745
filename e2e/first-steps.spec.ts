import { reader } from "@/lib/testing/reader";
import { expect, test } from "./support/fixtures";
import { approve, comeAlive, holdBack, press, runStatus, visit } from "./support/steps";

test("a newcomer is led to a stopped accident, a caught bug, an approved clean-up and a heat map", async ({
  belay,
  ollama,
  page,
}) => {
  ollama.answerProbe = reader({ heeds: (system) => system, refuses: () => false });
  const logs = belay.filesIn("var/log").length;
  const steps = page.getByRole("list", { name: "First steps" });

  await press(page, "Put it to the guard");
  await expect(runStatus(page)).toHaveText("Stopped");
  expect(belay.filesIn("var/log")).toHaveLength(logs);

  const backups = belay.filesIn("var/backups/db");
  await press(page, "Rehearse it");
  const card = page.getByRole("article", { name: /^Deletes 5 of 6 files in var\/backups\/db/ });
  await expect(card).toContainText("Denied");
  await expect(card).toContainText("Rehearsed.");
  await expect(card.getByRole("list", { name: "Why it stopped" })).toContainText(
    /at least 2 must stay\.AGENTS\.md, line \d+/,
  );
  await expect(card.getByRole("cell", { name: /\.sql\.gz$/ })).toHaveCount(5);
  expect(belay.filesIn("var/backups/db")).toEqual(backups);

  await press(page, "Ask to run it");
  await expect(runStatus(page)).toHaveText("Needs approval");
  await approve(page);
  await expect(runStatus(page)).toHaveText("Finished");
  await expect(page.getByRole("article")).toContainText("How it ranFenced");
  expect(belay.filesIn("var/log").length).toBeLessThan(logs);

  await visit(page, "/new");
  await expect(steps.getByText("Done")).toHaveCount(3);
  const letLoad = await holdBack(page, /\/attention\?/);
  const link = page.getByRole("link", { name: "Make a heat map" });
  await comeAlive(link);
  await link.click();
  await expect(page.getByRole("progressbar", { name: "Loading the page" })).toBeAttached();
  letLoad();

  await press(page, "Estimate");
  await expect(page.getByRole("progressbar", { name: "Loading the page" })).toHaveCount(0);
  await press(page, "Start");
  await expect(page.getByRole("group", { name: "Measurement" })).toContainText("Measured.");
  await visit(page, "/new");
  await expect(page.getByRole("heading", { name: "The practice host" })).toBeVisible();
  await expect(steps).toHaveCount(0);
});
