import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { canServeSsh, startSshd } from "@/lib/testing/sshd";
import { test as base, expect } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { approve, comeAlive, press, runStatus, startRun } from "../support/steps";

const test = base.extend({
  sshd: async ({ folder }, use) => {
    const sshd = await startSshd(folder);
    await use(sshd);
    await sshd.stop();
  },
  modelEnv: ({ modelEnv, sshd }, use) => use({ ...modelEnv, PATH: sshd.searchPath }),
});

test.skip(!canServeSsh(), "It needs sshd and bubblewrap.");

test("hosts are added over SSH with their key, and a command goes to their group and is undone", async ({
  belay,
  folder,
  page,
  sshd,
}) => {
  writeFileSync(join(folder, "AGENTS.md"), "# Rules\n\nNever delete files in /var/db.\n");
  for (const name of ["web-1", "web-2"]) {
    await page.goto(`${belay.server.url}/settings/hosts/new`);
    const form = page.getByRole("group", { name: "Add a host over SSH" });
    const field = (name) => form.locator(`[name=${name}]`);
    await comeAlive(field("name"));
    const fields = { name, address: name, groupName: "web", cwd: "~/srv" };
    for (const [key, value] of Object.entries({ ...fields, rulesFile: join(folder, "AGENTS.md") }))
      await field(key).fill(value);
    await form.getByRole("button", { name: "Add host" }).click();
    await expect(form.getByRole("alert")).toContainText(sshd.fingerprint().split(" ")[1]);
    if (name === "web-2") await inspect(page, "hosts-ssh");
    await field("fingerprint").fill(sshd.fingerprint());
    await form.getByRole("button", { name: "Add host" }).click();
    await expect(page.getByRole("main")).toContainText(`Over SSH, at ${name}`);
  }

  writeFileSync(sshd.file("deployed"), "old");
  await startRun(page, "Command", "echo new > deployed", "Group web (2 hosts)");
  const group = page.getByRole("list", { name: "The group" }).getByRole("link");
  await expect(group).toContainText([/web-1.*Needs approval/, /web-2.*Waits its turn/]);
  await inspect(page, "run-group");
  await approve(page, "web-1");
  await expect(group).toContainText([/web-1.*Finished/, /web-2.*Needs approval/]);
  expect(readFileSync(sshd.file("deployed"), "utf8")).toBe("new\n");
  await press(page, "Restore");
  await expect(page.getByText(/^Restored 1 file/)).toBeVisible();
  expect(readFileSync(sshd.file("deployed"), "utf8")).toBe("old");
  await group.last().click();
  await expect(runStatus(page)).toHaveText("Needs approval");
});
