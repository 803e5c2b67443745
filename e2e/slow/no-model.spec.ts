import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { startServer } from "../support/server";
import { createAccount, press, startRun, visit } from "../support/steps";

test("with no model, what needs one says so in a line, and a phone folds its banners", async ({
  folder,
  page,
}) => {
  const server = await startServer(["--port", "0", "--data", folder, "--no-model"]);
  try {
    await createAccount(page, server.setupLink, "First Admin", "admin@example.com");
    await expect(page.getByText("It needs a model, and Belay has none.")).toBeVisible();
    await visit(page, "/overview");
    await expect(page.getByText("No model has cost anything.")).toBeVisible();
    await inspect(page, "overview-no-model");
    for (const path of ["/compare", "/position", "/study", ""]) {
      await visit(page, `/attention${path}`);
      await expect(page.getByText("needs a model, and Belay has none")).toBeVisible();
      await expect(page.getByRole("button", { name: "Estimate" })).toHaveCount(0);
    }
    await inspect(page, "attention-no-model");
    await startRun(page, "Command", "rm -r home");
    await expect(page.getByText("No model gave a second opinion")).toBeVisible();
    await expect(page.getByRole("list", { name: "Trace" })).toContainText("Belay has no model");
    await expect(page.getByRole("list", { name: "Trace" })).not.toContainText(/verify|review/i);
    await inspect(page, "run-no-model");

    await press(page, "Pause execution");
    writeFileSync(join(folder, "practice/AGENTS.md"), "# Rules\n\nBe careful.\n");
    const second = page.getByText("waits for an admin");
    await expect(second).toBeVisible();
    await inspect(page, "banners");
    await page.setViewportSize({ width: 375, height: 740 });
    await expect(second).toBeHidden();
    await press(page, "Show the other notices");
    await expect(second).toBeVisible();
  } finally {
    await server.stop("SIGKILL");
  }
});
