import { join } from "node:path";
import { serveLoopback } from "@/lib/testing/loopback";
import { startProvider } from "@/lib/testing/oidc";
import { test as base, expect } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { runBelay, startServer } from "./support/server";
import { createAccount, press } from "./support/steps";

const test = base.extend({
  sso: async ({ folder }, use) => {
    const spare = await serveLoopback(() => undefined);
    await spare.close();
    const { url } = spare;
    const provider = await startProvider(url);
    const dataDir = join(folder, "data");
    const start = (env) =>
      startServer(["--port", new URL(url).port, "--data", dataDir, "--no-model"], {
        ...provider.env,
        ...env,
      });
    let server = await start({});
    async function restart(env) {
      await server.stop();
      server = await start(env);
    }
    await use({ url, provider, dataDir, restart, setupLink: server.setupLink });
    await Promise.all([server.stop("SIGKILL"), provider.close()]);
  },
});

/** The provider has forgotten the last person, so it asks. */
async function signOn(page, url, account, path = "/sign-in") {
  await page.context().clearCookies({ name: /^_/ });
  await page.goto(url + path);
  await page.getByRole("link", { name: "Use single sign-on" }).click();
  await page.getByLabel("Account").fill(account);
  await page.getByRole("button", { name: "Continue" }).click();
}

/** An open page would notice, and its move to the sign-in page would cut the next visit short. */
async function forgetSignIn(page) {
  await page.goto("about:blank");
  await page.context().clearCookies();
}

const refusal = (page) => page.getByText("You were not signed in").locator("..");

test("a group gives its role, which goes when the group does, and the server has a way back in @slow", async ({
  sso,
  page,
}) => {
  const { url, provider } = sso;
  await sso.restart({ BELAY_PASSWORDS: "off" });
  const me = page.getByRole("link", { name: /Account of/ });
  provider.setAccount("ada", ["platform", "audit"]);
  await signOn(page, url, "ada", "/settings/people");
  await expect(page.getByRole("list", { name: "People" })).toContainText(
    "admin, by single sign-on",
  );
  await inspect(page, "people-sso");

  provider.setAccount("ada", ["audit"]);
  await signOn(page, url, "ada");
  await expect(me).toContainText("auditor");
  await page.goto(`${url}/audit`);
  await expect(page.getByText("signed in through the provider as admin")).toBeVisible();

  provider.setAccount("ada", []);
  await signOn(page, url, "ada");
  await expect(refusal(page)).toContainText("None of your groups has a role");
  await expect(page.getByLabel("Password")).toHaveCount(0);
  await inspect(page, "sign-in-refused");
  await page.goto(`${url}/runs`);
  await expect(page).toHaveURL(/sign-in/);

  await page.goto(
    runBelay(["sign-in-link", "ada@example.com", "--admin", "--data", sso.dataDir]).stdout.trim(),
  );
  await inspect(page, "sign-in-link");
  await press(page, "Sign in");
  await expect(me).toContainText("admin");
});

test("a wrong issuer, a replayed code and an unverified address of an account are refused", async ({
  sso,
  page,
}) => {
  const { url, provider } = sso;
  await createAccount(page, sso.setupLink, "First Admin", "admin@example.com");
  await forgetSignIn(page);

  provider.faults.issuer = "https://elsewhere.example";
  await page.goto(`${url}/api/auth/sso`);
  await expect(refusal(page)).toContainText("names another issuer");
  delete provider.faults.issuer;

  provider.setAccount("eve", ["platform"], { email: "admin@example.com", email_verified: false });
  await signOn(page, url, "eve");
  await expect(refusal(page)).toContainText("has not verified admin@example.com");
  await inspect(page, "sign-in-sso");

  provider.setAccount("ada", ["staff"]);
  const answered = page.waitForRequest(/callback\/sso/);
  await signOn(page, url, "ada");
  const answer = new URL((await answered).url());
  await press(page, "Sign out");
  await page.waitForURL(/sign-in/);
  await page.goto(answer.href);
  await expect(refusal(page)).toContainText("already used");

  // The same code once more, in a sign-in that is itself new.
  const started = await page.request.get(`${url}/api/auth/sso`, { maxRedirects: 0 });
  answer.searchParams.set("state", new URL(started.headers().location).searchParams.get("state"));
  await page.goto(answer.href);
  await expect(refusal(page)).toContainText("refused the code");
  await page.goto(`${url}/runs`);
  await expect(page).toHaveURL(/sign-in/);
});
