import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { devices } from "playwright/test";
import { serveLoopback } from "@/lib/testing/loopback";
import { startReceiver } from "@/lib/testing/receiver";
import { expect, test } from "../support/fixtures";
import { startProxy } from "../support/proxy";
import { startServer } from "../support/server";
import {
  addChannel,
  approve,
  comeAlive,
  createAccount,
  runStatus,
  signIn,
  startRun,
  visit,
} from "../support/steps";

const waitFor = (name) => `until [ -e home/${name} ]; do sleep 0.2; done`;
const COMMAND = `touch home/note; echo begun; ${waitFor("go")}; echo meanwhile; ${waitFor("end")}`;

test.use({ ignoreHTTPSErrors: true });

async function freePort() {
  const { url, close } = await serveLoopback(() => undefined);
  await close();
  return new URL(url).port;
}

test("through a TLS proxy, a phone follows a link, signs in, approves and reconnects", async ({
  browser,
  folder,
  page,
}) => {
  const [port, publicUrl] = [await freePort(), `https://localhost:${await freePort()}`];
  const signal = (name) => writeFileSync(join(folder, "data/practice/home", name), "");
  const flags = ["--port", port, "--public-url", publicUrl, "--no-model"];
  const pager = await startReceiver();
  let proxy = await startProxy(folder, publicUrl, `127.0.0.1:${port}`);
  const server = await startServer([...flags, "--data", join(folder, "data")]);
  try {
    await createAccount(page, server.setupLink!, "First Admin", "admin@example.com");
    await visit(page, "/settings/notifications");
    await addChannel(page, "webhook", "Pager", pager.url);
    await startRun(page, "Command", COMMAND);
    await expect.poll(() => pager.received.length).toBe(1);
    const link = pager.payloads()[0].data.url;
    expect(link).toContain(publicUrl);

    const phone = await browser.newPage({ ...devices["Pixel 7"], ignoreHTTPSErrors: true });
    await phone.goto(link);
    await comeAlive(phone.getByLabel("Email"));
    await signIn(phone, "admin@example.com");
    await expect(phone).toHaveURL(link);
    await expect(phone.locator("#approval-1")).toBeInViewport();
    expect(await phone.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
    await phone.screenshot({ path: "test-results/screenshots/proxy-approval.png" });
    await approve(phone);
    const output = phone.getByRole("group", { name: "Output" });
    await expect(output).toHaveText("begun");

    await proxy.kill();
    await expect(phone.getByText("Not connected to Belay")).toBeVisible();
    signal("go");
    proxy = await startProxy(folder, publicUrl, `127.0.0.1:${port}`);
    await expect(output).toHaveText("begun meanwhile");
    await expect(runStatus(phone)).toHaveText("Running");
    signal("end");
    await expect(runStatus(phone)).toHaveText("Finished");
  } finally {
    await Promise.all([server.stop("SIGKILL"), proxy.kill(), pager.close()]);
  }
});
