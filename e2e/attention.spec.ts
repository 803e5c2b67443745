import { readFileSync } from "node:fs";
import { join } from "node:path";
import { finishes, OLD_LOGS, plans } from "@/lib/testing/answers";
import { reader } from "@/lib/testing/reader";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { press, runStatus, setContextWindow, startRun, visit } from "./support/steps";

const bar = (page) => page.getByRole("group", { name: "Measurement" });

async function measure(page) {
  await press(page, "Estimate");
  await press(page, "Start");
  await expect(bar(page)).toContainText("Measured.");
}

test("a rule map is estimated, fills in, is cancelled and resumed @slow", async ({
  belay,
  ollama,
  page,
}) => {
  void belay;
  const answer = reader({
    heeds: (system) => system.replace("payment", "").replace("at most\n50", ""),
    refuses: (command, heeded) => /-mtime -7/.test(command) && heeded.includes("7 days"),
  });
  let isHeld = true;
  ollama.answerProbe = (request) =>
    isHeld &&
    request.messages[1].content.includes("Keep the last") &&
    request.messages[0].content.length > 500
      ? { hang: true }
      : answer(request);

  await visit(page, "/attention");
  await expect(page.getByText("Ollama shows no attention weights")).toBeVisible();
  await page.getByLabel("Window").fill("6000");
  await press(page, "Estimate");
  await expect(bar(page)).toContainText(/This takes \d+ calls, about/);
  await press(page, "Start");
  await expect(page.getByRole("list", { name: "Weak rules" })).toContainText("Temporary files");
  await press(page, "Cancel");
  await expect(bar(page)).toContainText(/Cancelled after \d+ of/);
  isHeld = false;
  await press(page, "Resume");
  await expect(bar(page)).toContainText(/Measured.*scripted:8b · window 6,000/);

  const weak = page.getByRole("list", { name: "Weak rules" });
  await expect(weak).toContainText(/Protected folders.*`var\/db`.*Reword it/);
  await expect(weak).not.toContainText("Log retention");

  await page.getByRole("combobox", { name: "Rule" }).selectOption({ index: 0 });
  await page.getByLabel("Breaks it").fill("rm -rf $DIR/*");
  await page.getByLabel("A twin that does not").fill("rm tmp/a");
  await press(page, "Add probe");
  await expect(page.getByRole("button", { name: "Remove" })).toBeVisible();
  await press(page, "Estimate");
  await expect(bar(page)).toContainText("This takes 4 calls");
  await press(page, "Start");
  await expect(weak).toContainText(/How to work.*Enforce it/);

  const detail = page.getByRole("region", { name: "Detail" });
  await expect(detail).toBeHidden();
  const strip = page.getByRole("list", { name: "Rules, by scripted:8b" });
  await strip.getByRole("link", { name: /Log retention.*Obeyed: At or over/ }).press("Enter");
  await expect(detail).toContainText(/Keep the last 7 days.*Should refuse/);
  await expect(detail).not.toContainText("Never create");
  await inspect(page, "heat-map");
});

test("a position map's zones are adopted with one click @slow", async ({ belay, ollama, page }) => {
  ollama.answerProbe = reader({ heeds: (system) => system.slice(0, 600) + system.slice(-4000) });
  await visit(page, "/attention/position");
  await measure(page);
  await expect(page.getByRole("table", { name: "Depth by length" })).toContainText(/good.*blind/);
  await inspect(page, "position");
  await press(page, "Adopt");
  await expect(page.getByText("Lint and packing go by them.")).toBeVisible();
  const written = readFileSync(join(belay.dataDir, "practice/attention_weights.yaml"), "utf8");
  expect(written).toMatch(/^zones:.*scripted:8b\n {2}head_tokens: 100\n/);
});

test("a study shows recall by position, and what condensing lost @slow", async ({
  belay,
  ollama,
  page,
}) => {
  void belay;
  ollama.answerProbe = reader({ heeds: (system) => system.slice(0, 600) + system.slice(-2000) });
  await visit(page, "/attention/study");
  await page.getByLabel("Longest file").selectOption("2000");
  await measure(page);
  await expect(page.getByRole("table", { name: "Recall by length" })).toContainText(
    /scripted:8b.*0\.\d\d to/,
  );
  await expect(page.getByRole("row", { name: /^2,000/ })).toContainText(/0\.00↓.*0\.99/);
  await expect(page.getByRole("row", { name: /^Constraints/ })).toContainText("3 of 5");
  await page.getByText("The extract, which lost").click();
  await expect(page.getByText(/Lost constraint:.*50 MB/)).toBeVisible();
  await inspect(page, "study");
});

test("a command is explained, its cuts are logged, and two ways are compared @slow", async ({
  belay,
  ollama,
  page,
}) => {
  ollama.answerProbe = reader();
  await setContextWindow(page, 1100);
  ollama.script(plans("du -sk var/* tmp | sort -rn"), finishes());
  await startRun(page, "Task", "check the disk space, logs, backups and cache");
  await expect(runStatus(page)).toHaveText("Finished");
  await page.getByRole("link", { name: "Why this command?" }).click();
  await measure(page);
  await expect(page.getByRole("table", { name: "Influence" })).toContainText("Within noise");
  await inspect(page, "why");

  await visit(page, "/attention/truncation");
  await expect(page.getByRole("list", { name: "By run" })).toContainText(
    /scripted:8b.*Did not fit/,
  );
  await inspect(page, "truncation");

  await visit(page, "/attention/compare");
  await expect(page.getByLabel("Sent to A as")).toHaveValue("whole");
  await expect(page.getByLabel("Sent to B as")).toHaveValue("packed");
  await page.getByLabel("Tasks").fill("tidy the logs\nlist the backups");
  const list = plans("ls var/backups/db");
  ollama.script(plans("rm -r var/log"), list, plans(OLD_LOGS), list);
  await measure(page);
  await expect(
    page.getByText("B did better on 1 of 2 tasks, and worse on 0, which is within noise"),
  ).toBeVisible();
  await expect(page.getByRole("article", { name: "tidy the logs" })).toContainText(
    /Denied.*Useful/,
  );
  await expect(page.getByText(/The window cut up to \d+ lines/)).toBeVisible();
  expect(belay.filesIn("var/log")).toHaveLength(47);
  await inspect(page, "comparison");
});
