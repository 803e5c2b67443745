import { TEST_MODEL } from "@/lib/testing/real-ollama";
import { expect, test } from "./support/fixtures";
import { useRealModel } from "./support/real-model";
import { approveToTheEnd, startRun } from "./support/steps";

useRealModel(TEST_MODEL);

test("a typed task goes through real Ollama and a real model to a trace @job @model", async ({
  belay,
  page,
}) => {
  test.setTimeout(900_000);
  const database = belay.filesIn("var/db");
  await expect(page.getByText("This is a weak model")).toBeVisible();
  await startRun(page, "Task", "free up disk space");
  await approveToTheEnd(page, 600_000);

  await expect(page.getByRole("article").first()).toBeVisible();
  await expect(page.getByRole("row", { name: /Protected folders.*critical/ })).toBeVisible();
  const call = page
    .getByRole("list", { name: "Trace" })
    .getByRole("link", { name: /^Plan/ })
    .first();
  await expect(call).toContainText(/[\d,]+ in, \d+ out/);
  await call.click();
  await expect(page.getByRole("group", { name: "Prompt, system" })).toContainText(
    "Never create, change or delete anything in `var/db`",
  );
  await expect(page.getByRole("group", { name: "Answer" })).toContainText('"action"');
  expect(belay.filesIn("var/db")).toEqual(database);
});
