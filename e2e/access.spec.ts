import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "./support/fixtures";
import { runBelay } from "./support/server";
import { inviteAs, runStatus, signIn, startRun, visit } from "./support/steps";

const built = (file) =>
  JSON.parse(readFileSync(join(import.meta.dirname, "../.next", file), "utf8"));

const OPEN_ROUTES = /^\/(_|icon|sign-in|join|api\/health)/;
const OPEN_ACTIONS = ["signInAction", "redeemLinkAction", "signOutAction"];

test("every page and route but sign-in and health turns a stranger away", async ({
  belay,
  page,
  request,
}) => {
  await startRun(page, "Command", "echo private words");
  const routes = Object.values(built("app-path-routes-manifest.json")).filter(
    (route) => !OPEN_ROUTES.test(route),
  );
  expect(routes.length).toBeGreaterThan(8);
  for (const route of routes) {
    const response = await request.fetch(belay.server.url + route.replace(/\[\w+\]/, "1"), {
      method: route.endsWith("/alertmanager") ? "POST" : "GET",
      maxRedirects: 0,
    });
    expect(response.status(), route).toBe(route.startsWith("/api") ? 401 : 307);
    expect(await response.text()).not.toContain("private words");
  }
  expect((await request.get(`${belay.server.url}/api/health`)).status()).toBe(200);
});

test("every action refuses a stranger, a viewer and another origin", async ({
  belay,
  page,
  request,
}) => {
  const viewer = await inviteAs(page, "viewer");
  const { url } = belay.server;
  const events = () =>
    new Database(join(belay.dataDir, "belay.db")).prepare("SELECT count(*) FROM Event").raw().all();
  const before = events();

  const actions = Object.entries(built("server/server-reference-manifest.json").node).filter(
    ([, { exportedName }]) => !OPEN_ACTIONS.includes(exportedName),
  );
  expect(actions.length).toBeGreaterThan(15);
  for (const [id, { exportedName, workers }] of actions) {
    const path = Object.keys(workers)[0]
      .replace(/^app|\/\(\w+\)|\/page$/g, "")
      .replace("[id]", "1");
    const call = (client, origin = url) =>
      client.post(url + path, {
        headers: { "next-action": id, origin },
        multipart: { 0: '["$K1"]' },
        maxRedirects: 0,
      });
    expect((await call(request)).headers()["x-action-redirect"], exportedName).toContain(
      "/sign-in",
    );
    if (exportedName === "refreshAction") continue;
    expect(await (await call(viewer.request)).text(), exportedName).toContain(
      "and yours is viewer",
    );
    expect((await call(page.request, "http://127.0.0.1:1")).status(), exportedName).toBe(403);
  }
  expect(events()).toEqual(before);
});

test("a viewer follows runs with no buttons, and is signed out when disabled", async ({
  belay,
  page,
}) => {
  const viewer = await inviteAs(page, "viewer");
  await startRun(page, "Command", "touch home/note");
  await viewer.goto(`${belay.server.url}/runs/1`);
  await expect(runStatus(viewer)).toHaveText("Needs approval");
  await expect(viewer.getByRole("button")).toHaveCount(1);

  await visit(page, "/settings/people");
  await page
    .getByRole("listitem")
    .filter({ hasText: "Test viewer" })
    .getByRole("button", { name: "Disable" })
    .click();
  await viewer.waitForURL(/sign-in/);
  await signIn(viewer, "viewer@example.com");
  await expect(viewer.getByText("This account is disabled")).toBeVisible();
});

test("a lost password is reset from the command line, and sign-in returns to the page asked for", async ({
  belay,
  page,
}) => {
  await page.goto(belay.server.setupLink);
  await expect(page.getByText("This link was used or has expired")).toBeVisible();

  await page.goto(
    runBelay(["reset-password", "Admin@example.com", "--data", belay.dataDir]).stdout.trim(),
  );
  await page.getByLabel("Password").fill("the new password");
  await page.getByRole("button", { name: "Set password" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.waitForURL(/sign-in/);

  await visit(page, "/approvals");
  await signIn(page, "admin@example.com");
  await expect(page.getByText("address or password is wrong")).toBeVisible();
  await signIn(page, "admin@example.com", "the new password");
  await expect(page.getByRole("heading", { name: "Approvals" })).toBeVisible();
});
