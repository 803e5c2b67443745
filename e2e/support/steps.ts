// What a person does on the pages.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "playwright/test";

const PASSWORD = "a long password";

export function visit(page: Page, path: string) {
  const { href } = new URL(path, page.url());
  // The open page may reload itself at the same moment, as it does after a restart.
  return page.goto(href).catch((error) => {
    if (!error.message.includes("ERR_ABORTED")) throw error;
    return page.goto(href);
  });
}

export async function createAccount(page: Page, link: string, name: string, email?: string) {
  await page.goto(link);
  await page.getByLabel("Name").fill(name);
  if (email) await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Create account" }).click();
  await page.waitForURL(/overview$/);
  await visit(page, "/new");
  await expect(page.getByRole("heading", { name: "New run" })).toBeVisible();
}

export async function createInvitation(admin: Page, role: string) {
  await visit(admin, "/settings/people");
  await admin.getByLabel("Email").fill(`${role}@example.com`);
  await admin.getByRole("combobox", { name: "Role", exact: true }).selectOption(role);
  await admin.getByRole("button", { name: "Create link" }).click();
  return admin.getByLabel("One-time link").inputValue();
}

/** Invites someone and returns their own, signed-in browser. */
export async function inviteAs(admin: Page, role: string) {
  const link = await createInvitation(admin, role);
  const page = await admin.context().browser()!.newPage();
  await createAccount(page, link, `Test ${role}`);
  return page;
}

export async function signIn(page: Page, email: string, password = PASSWORD) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

export async function startRun(page: Page, kind: "Task" | "Command", text: string, host?: string) {
  await visit(page, "/new");
  await comeAlive(page.getByRole("radio", { name: kind }));
  await page.getByRole("radio", { name: kind }).click();
  await page.getByRole("textbox", { name: kind }).fill(text);
  if (host) await page.getByLabel("Host").selectOption({ label: host });
  await page.getByRole("button", { name: "Start run" }).click();
  await page.waitForURL(/\/runs\/\d+/);
}

/** Approves the one waiting command, typing its target if it is high risk. */
export async function approve(page: Page, target?: string) {
  const button = page.getByRole("button", { name: /^Approve…?$/ });
  if ((await button.textContent()) === "Approve") return button.click();
  await openDialog(page, "Approve…");
  const asked = page
    .getByRole("dialog")
    .locator("label", { hasText: "to confirm" })
    .locator("code");
  await expect(page.getByLabel("to confirm")).toBeFocused();
  await page.getByLabel("to confirm").fill(target ?? (await asked.innerText()));
  await page.getByRole("button", { name: "Approve and run" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

export async function reject(page: Page, reason: string) {
  await openDialog(page, "Reject…");
  await page.getByLabel("Reason").fill(reason);
  await page.getByRole("dialog").getByRole("button", { name: "Reject" }).click();
}

export async function openDialog(page: Page, name: string) {
  const button = page.getByRole("button", { name }).first();
  await comeAlive(button);
  await button.click();
  await expect(page.getByRole("dialog")).toBeVisible();
}

export async function press(page: Page, name: string) {
  const button = page.getByRole("button", { name, exact: true });
  await comeAlive(button);
  await button.click();
}

/** Until React has taken over an element, a click on it does nothing. */
export async function comeAlive(element: Locator) {
  const isAlive = (node: Element) =>
    Object.keys(node).some((key) => key.startsWith("__reactProps"));
  await expect.poll(() => element.evaluate(isAlive)).toBe(true);
}

/** Keeps requests waiting until the returned function is called. */
export async function holdBack(page: Page, url: RegExp) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(url, (route) => released.then(() => route.continue()));
  return release;
}

export async function setContextWindow(page: Page, tokens: number) {
  await visit(page, "/settings");
  await page.getByLabel("Context window").fill(String(tokens));
  await page.getByRole("button", { name: "Save limits" }).click();
  await expect(page.getByText("Saved.")).toBeVisible();
}

export async function addChannel(page: Page, kind: string, name: string, url: string) {
  await comeAlive(page.getByLabel("Kind"));
  await page.getByLabel("Kind").selectOption(kind);
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Webhook URL").fill(url);
  await page.getByRole("button", { name: "Add channel" }).click();
  await expect(page.getByRole("list", { name: "Channels" })).toContainText(name);
  await expect(page.getByLabel("Webhook URL")).toBeEmpty();
}

/** Adds the host `web-1`, and returns its empty folder. */
export async function addLocalHost(page: Page, folder: string, rules = "# Rules\n\nBe careful.\n") {
  const [cwd, rulesFile] = [join(folder, "srv"), join(folder, "AGENTS.md")];
  mkdirSync(cwd);
  writeFileSync(rulesFile, rules);
  await visit(page, "/settings/hosts/new");
  const form = page.getByRole("group", { name: "Add this machine" });
  await comeAlive(form.getByLabel("Name"));
  for (const [field, value] of Object.entries({ name: "web-1", cwd, rulesFile }))
    await form.locator(`[name=${field}]`).fill(value);
  await form.getByRole("button", { name: "Add host" }).click();
  await page.waitForURL(/hosts\/\d+$/);
  return cwd;
}

export function runStatus(page: Page) {
  return page.getByRole("status", { name: "Run status" });
}

/** Approves whatever a real model asks for until its run ends. Returns how often it asked. */
export async function approveToTheEnd(page: Page, timeout: number) {
  for (let approvals = 0; ; approvals++) {
    await expect(runStatus(page)).toHaveText(/Needs|Finished|Stopped|Failed/, { timeout });
    if ((await runStatus(page).textContent()) !== "Needs approval") return approvals;
    await approve(page);
    const decided = page.getByRole("list", { name: "Trace" }).getByText("Approved by");
    await expect(decided).toHaveCount(approvals + 1);
  }
}
