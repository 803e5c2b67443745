import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "./support/fixtures";
import { runBelay } from "./support/server";
import { inviteAs, runStatus, signIn, startRun, visit } from "./support/steps";

const built = (file) =>
  JSON.parse(readFileSync(join(import.meta.dirname, "../.next", file), "utf8"));

const OPEN_ROUTES = /^\/(_|sign-in|join|api\/(health|auth))/;
const OPEN_ACTIONS = [
  "signInAction",
  "redeemLinkAction",
  "redeemSignInLinkAction",
  "signOutAction",
];
const ADMIN_ROUTES = ["/api/internal/audit"];
const VIEWER_ACTIONS = ["refreshAction", "changePasswordAction"];
/** Every other action is an admin's alone. */
const APPROVER_ACTIONS =
  `approve reject sendBack resubmit revokeGrant check refresh createKey revokeKey
  estimateMeasurement startMeasurement cancelMeasurement addProbe removeProbe
  openIncident acknowledgeIncident resolveIncident changeIncident addNote askAnalyst workOnIncident
  changeSession reopenIncident acknowledgeEmergency startRun followUp startGroupRun cancelRun cancelRunning refreshContext settleRun
  waiveRule restoreFiles freeCopy pause resume lookForModel resetPractice
  changePassword beginPasskey addPasskey removePasskey askForPasskey confirmPasskey`
    .split(/\s+/)
    .map((name) => `${name}Action`);

test("every page and route turns a stranger away, and opens to its roles", async ({
  belay,
  page,
  request,
}) => {
  test.setTimeout(180_000);
  const viewer = await inviteAs(page, "viewer");
  const approver = await inviteAs(page, "approver");
  await startRun(page, "Command", "echo private words");
  const routes = Object.values(built("app-path-routes-manifest.json")).filter(
    (route) => !OPEN_ROUTES.test(route),
  );
  expect(routes.length).toBeGreaterThan(8);
  for (const route of routes) {
    const url = belay.server.url + route.replace(/\[\w+\]/, "1");
    const response = await request.get(url, { maxRedirects: 0 });
    expect(response.status(), route).toBe(route.startsWith("/api") ? 401 : 307);
    expect(await response.text()).not.toContain("private words");
    for (const person of [viewer, approver, page]) {
      // In the page, as some routes are streams that never end.
      const status = await person.evaluate(async (it) => {
        const { status, body } = await fetch(it);
        await body.cancel();
        return status;
      }, url);
      const isRefused = person !== page && ADMIN_ROUTES.includes(route);
      expect(isRefused ? [403] : [200, 404], route).toContain(status);
    }
  }
  expect((await request.get(`${belay.server.url}/api/health`)).status()).toBe(200);
});

test("every action refuses a stranger and another origin, and admits exactly its roles", async ({
  belay,
  page,
  request,
}) => {
  test.setTimeout(240_000);
  const viewer = await inviteAs(page, "viewer");
  const approver = await inviteAs(page, "approver");
  const { url } = belay.server;
  const events = () =>
    new Database(join(belay.dataDir, "belay.db")).prepare("SELECT count(*) FROM Event").raw().all();
  const before = events();

  const actions = Object.entries(built("server/server-reference-manifest.json").node).filter(
    ([, { exportedName }]) => !OPEN_ACTIONS.includes(exportedName),
  );
  expect(actions.length).toBeGreaterThan(15);
  const callers = actions.map(([id, { exportedName, workers }]) => {
    const path = Object.keys(workers)[0]
      .replace(/^app|\/\(\w+\)|\/page$/g, "")
      .replace("[id]", "1");
    const call = (client, origin = url) =>
      client.post(url + path, {
        headers: { "next-action": id, origin },
        multipart: { 0: '["$K1"]' },
        maxRedirects: 0,
      });
    return [exportedName, call];
  });
  const refusesRole = async (call, person) =>
    (await (await call(person.request)).text()).includes("role, and yours is");

  for (const [name, call] of callers) {
    expect((await call(request)).headers()["x-action-redirect"], name).toContain("/sign-in");
    expect((await call(page.request, "http://127.0.0.1:1")).status(), name).toBe(403);
    expect(await refusesRole(call, viewer), name).toBe(!VIEWER_ACTIONS.includes(name));
  }
  expect(events()).toEqual(before);
  for (const [name, call] of callers) {
    expect.soft(await refusesRole(call, approver), name).toBe(!APPROVER_ACTIONS.includes(name));
    expect(await refusesRole(call, page), name).toBe(false);
  }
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

test("a lost password is reset from the command line, and sign-in returns to the page asked for @slow", async ({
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
