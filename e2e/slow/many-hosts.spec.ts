import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runBelay } from "../support/server";
import { comeAlive, openDialog, press, visit } from "../support/steps";

const test = base.extend({
  modelEnv: ({ modelEnv, folder }, use) => use({ ...modelEnv, HOME: folder }),
});

test("sixty hosts come from a file, share one banner, and are searched, renamed and retired", async ({
  belay,
  folder,
  page,
}) => {
  const belayHere = (...args) => runBelay([...args, "--data", belay.dataDir]);
  const BELAY_KEY = belayHere(
    "token",
    "create",
    "--role",
    "admin",
    "--name",
    "git",
    "--days",
    "1",
  ).stdout.trim();
  const config = (...args) =>
    runBelay(["config", ...args], { BELAY_KEY, BELAY_URL: belay.server.url });
  const [rules, file] = [join(folder, "AGENTS.md"), join(folder, "belay.yaml")];
  writeFileSync(rules, "Never delete files in /var/db.\n");
  const others = Array.from({ length: 59 }, (_, at) => `  - {<<: *web, name: web-${at + 2}}\n`);
  writeFileSync(
    file,
    `hosts:\n  - &web {name: web-1, kind: local, group: web, folder: ${folder}, rules: ${rules}}\n${others.join("")}`,
  );
  expect(config("apply", file, "--dry-run").stdout).toContain(
    "Nothing was changed. It would make 60 changes.",
  );
  expect(config("apply", file).stdout).toContain("Made 60 changes.");
  writeFileSync(file, config("export").stdout);
  expect(config("apply", file).stdout).toBe("Belay already matches the file.\n");

  writeFileSync(rules, "Be careful.\n");
  await visit(page, "/settings/hosts");
  await expect(page.getByText("loosens the rules of web-1 and 59 more hosts")).toHaveCount(1, {
    timeout: 30_000,
  });
  const rows = page.getByRole("list", { name: "Hosts" }).getByRole("link");
  await expect(rows).toHaveCount(50);
  await page.getByRole("searchbox").fill("web-6");
  await press(page, "Search");
  await expect(rows).toHaveText([/^web-6This.*Rules wait/, /^web-60/]);
  await inspect(page, "hosts-many");

  await rows.first().click();
  await openDialog(page, "Rename…");
  await page.getByLabel("New name").fill("cache-1");
  await press(page, "Rename host");
  await expect(page.getByText("Formerly web-6.")).toBeVisible();
  await inspect(page, "host");
  await openDialog(page, "Retire…");
  await press(page, "Retire host");
  await expect(page.getByText("This host is retired")).toBeVisible();
  await page.getByRole("link", { name: "rule versions" }).click();
  await expect(page.getByRole("combobox", { name: "Host" })).toBeVisible();
  await inspect(page, "rules-many");

  mkdirSync(join(folder, ".ssh"));
  writeFileSync(join(folder, ".ssh/config"), "Host db-1 db-2 web-1 *.internal\n");
  await visit(page, "/settings/hosts/import");
  await expect(page.getByRole("checkbox")).toHaveCount(2);
  await inspect(page, "hosts-import");

  await visit(page, "/settings/keys");
  await comeAlive(page.getByLabel("Name"));
  await page.getByLabel("Name").fill("deploy");
  await page.getByLabel("Expires").selectOption("30");
  await page.getByText("Limit it to some hosts").click();
  await page.getByLabel("web-2", { exact: true }).check();
  await inspect(page, "key-limits");
  await press(page, "Create key");
  await expect(page.getByRole("list", { name: "Keys" })).toContainText(
    /expires in.*only for web-2/,
  );
  expect(belayHere("token", "list").stdout).toMatch(
    /^1 {2}git: admin, .*last used .*\n2 {2}deploy: .*only for web-2, never used, expires/,
  );
  expect(belayHere("token", "revoke", "git").stdout).toBe("Revoked key 1, git.\n");
  expect(config("export")).toMatchObject({ status: 2, stderr: expect.stringContaining("revoked") });
});
