import { finishes, OLD_LOGS, plans } from "@/lib/testing/answers";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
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

test("every page fits and is accessible, on a light desktop and a dark phone @slow", async ({
  belay,
  ollama,
  page,
}) => {
  test.setTimeout(360_000);
  const look = async (name, path) => {
    await visit(page, path);
    await inspect(page, name);
  };
  await look("welcome", "/");
  await look("approvals-empty", "/approvals");
  await look("runs-empty", "/runs");
  await look("agents-empty", "/agents");

  await setContextWindow(page, 2048);
  ollama.script(
    plans("du -sh var/*"),
    plans("find var -name '*.log' -delete"),
    plans(OLD_LOGS, ["R22"]),
    finishes(),
  );
  await startRun(page, "Task", "free up disk space");
  await expect(page.getByText("It cites R22 (22. Log retention).")).toBeVisible();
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
  await expect(page.getByText(/^The youngest was modified \d days ago/)).toBeVisible();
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
  await look("new-run", "/new");
  await look("runs", "/runs");
  await look("rules", "/rules#L202");
  await look("governing", "/rules?about=var/log/app");
  await look("settings", "/settings");
  await look("hosts", "/settings/hosts");
  await look("missing", "/runs/99");
  await look("join", invitation);
  await look("sign-in", `${belay.server.url}/sign-in`);
});
