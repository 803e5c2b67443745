import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { block } from "@/lib/testing/guard";
import {
  BIG_CHANGE,
  createProject,
  NEW_SECRET,
  OLD_SECRET,
  PATH_WITH_TOFU,
} from "@/lib/testing/opentofu";
import { test as base, expect } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { approve, comeAlive, runStatus, startRun, visit } from "../support/steps";

const test = base.extend({
  modelEnv: ({ modelEnv }, use) => use({ ...modelEnv, PATH: PATH_WITH_TOFU }),
});

test.setTimeout(240_000);

test("a plan is shown without its secrets, and the saved plan is applied", async ({
  belay,
  folder,
  page,
}) => {
  const cwd = join(folder, "ops");
  const project = createProject(join(cwd, "infra/prod"));
  project.write("terraform.tfvars", BIG_CHANGE);
  const rulesFile = join(cwd, "AGENTS.md");
  writeFileSync(
    rulesFile,
    block("allow_run: tofu plan ...", "protect_resource: terraform_data.app"),
  );
  await page.goto(belay.server.url);
  await visit(page, "/settings/hosts/new");
  const form = page.getByRole("group", { name: "Add this machine" });
  await comeAlive(form.locator("[name=name]"));
  for (const [name, value] of Object.entries({ name: "ops", cwd, rulesFile }))
    await form.locator(`[name=${name}]`).fill(value);
  await form.getByRole("button", { name: "Add host" }).click();
  await expect(page.getByRole("group", { name: "ops", exact: true })).toBeVisible();
  const card = page.getByRole("article");
  const run = (command) => startRun(page, "Command", command, "ops (supervised)");

  await run("tofu -chdir=infra/prod destroy");
  await expect(card).toContainText("Its plan destroys terraform_data.app, which is protected.");
  await expect(card).not.toContainText("SAVED_PLAN");
  await inspect(page, "denied-terraform");

  await run("tofu -chdir=infra/prod apply -var-file=missing.tfvars");
  await expect(card).toContainText("The plan failed");
  await inspect(page, "approval-terraform-failed");

  await run("cd infra/prod && tofu apply");
  await expect(card.getByRole("heading")).toHaveText(
    "Destroys 2, replaces 1, updates 1 and creates 3 resources in infra/prod",
  );
  await expect(card).toContainText('triggers_replace.engine: "15" → "16"');
  await expect(card).toContainText("forces replacement");
  expect(await page.content()).not.toMatch(new RegExp(`${OLD_SECRET}|${NEW_SECRET}`));
  await inspect(page, "approval-terraform");

  await approve(page);
  await expect(runStatus(page)).toHaveText("Finished");
  await expect(card).toContainText("4 added, 1 changed, 3 destroyed");
  await expect.poll(() => readdirSync(join(belay.dataDir, "held"))).toEqual([]);
  await inspect(page, "run-terraform");
});
