// Also saves a screenshot of each page, in test-results/screenshots, for a person to look at.
import AxeBuilder from "@axe-core/playwright";
import { finishes, OLD_LOGS, plans } from "@/lib/testing/answers";
import { expect, test } from "./support/fixtures";
import {
  approve,
  comeAlive,
  createInvitation,
  openDialog,
  runStatus,
  setContextWindow,
  startRun,
  visit,
} from "./support/steps";

const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 375, height: 740 } };

async function inspect(page, name) {
  if (name !== "rules") await page.evaluate(() => scrollTo(0, 0));
  for (const [screen, size] of Object.entries(SCREENS)) {
    await page.setViewportSize(size);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const fullPage = !(await page.getByRole("dialog").isVisible()) && name !== "rules";
      await page.screenshot({
        path: `test-results/screenshots/${name}-${screen}-${colorScheme}.png`,
        fullPage,
      });
      if ((screen === "phone") !== (colorScheme === "dark")) continue;
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      expect
        .soft(
          serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          `${name}, ${screen}`,
        )
        .toEqual([]);
    }
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    expect.soft(overflow, `${name} is wider than a ${screen}`).toBeLessThanOrEqual(0);
  }
}

test("every page fits and is accessible, light and dark, on a desktop and a phone", async ({
  belay,
  ollama,
  page,
}) => {
  test.setTimeout(360_000);
  const look = async (name, path) => {
    await visit(page, path);
    await inspect(page, name);
  };
  await look("approvals-empty", "/approvals");
  await look("runs-empty", "/runs");

  await setContextWindow(page, 4096);
  ollama.script(
    plans("du -sh var/*"),
    plans("find var -name '*.log' -delete"),
    plans(OLD_LOGS, ["R22"]),
    finishes(),
  );
  await startRun(page, "Task", "free up disk space");
  await approve(page);
  await expect(runStatus(page)).toHaveText("Finished");
  await inspect(page, "run");
  await page.getByRole("link", { name: /^Plan/ }).first().click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await inspect(page, "span");

  await startRun(page, "Command", "ls -1t var/backups/db/*.sql.gz | tail -n +3 | xargs rm --");
  await startRun(page, "Command", "rm -r home");
  await expect(runStatus(page)).toHaveText("Needs approval");
  await visit(page, "/approvals");
  await expect(page.getByRole("group", { name: "4 files" }).last()).toBeVisible();
  await inspect(page, "approvals");
  await openDialog(page, "Approve…");
  await inspect(page, "confirm");

  const invitation = await createInvitation(page, "viewer");
  await inspect(page, "people");
  await visit(page, "/check");
  await comeAlive(page.getByLabel("Command", { exact: true }));
  await page.getByLabel("Command", { exact: true }).fill("rm -r var/log/app");
  await expect(page.getByRole("article")).toContainText("Denied");
  await inspect(page, "check");
  await look("home", "/");
  await look("runs", "/runs");
  await look("rules", "/rules#L202");
  await look("settings", "/settings");
  await look("hosts", "/settings/hosts");
  await look("missing", "/runs/99");
  await look("join", invitation);
  await look("sign-in", `${belay.server.url}/sign-in`);
});
