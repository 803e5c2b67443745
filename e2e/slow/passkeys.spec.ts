import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { serveLoopback } from "@/lib/testing/loopback";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runBelay, startServer } from "../support/server";
import {
  addLocalHost,
  comeAlive,
  createAccount,
  openDialog,
  press,
  runStatus,
  signIn,
  startRun,
  visit,
} from "../support/steps";

const RULES = "```belay\n- environment: prod\n  hosts: web-1\n  high_risk_needs: passkey\n```\n";

test("high risk in an environment takes a passkey, and the change report shows the approval", async ({
  folder,
  page,
}) => {
  const spare = await serveLoopback(() => undefined);
  await spare.close();
  const { port } = new URL(spare.url);
  const data = join(folder, "data");
  const server = await startServer([
    "--port",
    port,
    "--public-url",
    `http://localhost:${port}`,
    "--data",
    data,
    "--no-model",
  ]);
  try {
    const browser = await page.context().newCDPSession(page);
    await browser.send("WebAuthn.enable");
    const options = {
      protocol: "ctap2",
      transport: "internal",
      hasUserVerification: true,
      isUserVerified: true,
    };
    await browser.send("WebAuthn.addVirtualAuthenticator", { options });
    await createAccount(page, server.setupLink, "First Admin", "admin@example.com");
    const file = join(await addLocalHost(page, folder, RULES), "report.txt");
    writeFileSync(file, "figures");

    // A session from long ago adds no passkey.
    new Database(join(data, "belay.db"), { timeout: 5000 }).exec(
      "UPDATE Session SET createdAt = '2020-01-01T00:00:00.000+00:00'",
    );
    await visit(page, "/account");
    const add = async () => {
      await comeAlive(page.getByLabel("Passkey name"));
      await page.getByLabel("Passkey name").fill("Laptop");
      await press(page, "Add passkey");
    };
    await add();
    await expect(page.getByText("This needs a sign-in from the last 5 minutes")).toBeVisible();
    await page.getByRole("link", { name: "Sign in again" }).click();
    await signIn(page, "admin@example.com");
    await add();
    await expect(page.getByRole("list", { name: "Passkeys" })).toContainText("Laptop");
    await inspect(page, "account");

    await startRun(page, "Command", "rm report.txt", "web-1 (supervised)");
    await comeAlive(page.getByLabel("Comment or ticket"));
    await page.getByLabel("Comment or ticket").fill("OPS-1234");
    await inspect(page, "approval-comment");
    await openDialog(page, "Approve…");
    await page.getByLabel("to confirm").fill("prod");
    await press(page, "Approve and run");
    await expect(page.getByText("This needs a passkey from the last 5 minutes")).toBeVisible();
    await inspect(page, "approval-passkey");
    expect(existsSync(file)).toBe(true);
    await press(page, "Use my passkey");
    await expect(page.getByText("You have shown who you are")).toBeVisible();
    await press(page, "Approve and run");
    await expect(runStatus(page)).toHaveText("Finished");

    await visit(page, "/changes");
    await page.getByRole("link", { name: "This quarter" }).click();
    await expect(page.getByRole("link", { name: "This quarter" })).toHaveAttribute(
      "aria-current",
      "true",
    );
    await expect(page.getByRole("list", { name: "Changes" })).toContainText(
      /rm report.txt.*prod.*OPS-1234/s,
    );
    await inspect(page, "changes");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Export CSV" }).click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toContain(",web-1,prod,yes,rm report.txt,");

    await visit(page, "/account");
    await comeAlive(page.getByLabel("Current password"));
    await page.getByLabel("Current password").fill("a long password");
    await page.getByLabel("New password").fill("another long password");
    await press(page, "Change password");
    await expect(page.getByText("Your password is changed")).toBeVisible();
    expect(runBelay(["reset-passkeys", "admin@example.com", "--data", data]).stdout).toContain(
      "Removed Laptop",
    );
  } finally {
    await server.stop("SIGKILL");
  }
});
