import { createDatabase, startPostgres } from "@/lib/testing/postgres";
import { expect, test } from "../support/fixtures";
import { runBelay, startServer, startWorker } from "../support/server";
import { approve, runStatus, startRun } from "../support/steps";

test("a team moves to PostgreSQL, and two web processes follow a worker's run", async ({
  belay,
  folder,
  page,
}) => {
  const postgres = await startPostgres(folder);
  const env = { DATABASE_URL: await createDatabase(postgres.url) };
  const data = ["--data", belay.dataDir];
  const others = [];
  try {
    await startRun(page, "Command", "touch home/a; echo begun; sleep 60");
    await expect(runStatus(page)).toHaveText("Needs approval");
    expect(runBelay(["worker", ...data], env).stderr).toContain("needs PostgreSQL");
    await belay.server.stop();
    expect(runBelay(["db", "copy", ...data], env).stdout).toMatch(/^Copied \d+ rows/);

    const web = (port) => startServer(["--port", port, "--no-worker", "--no-model", ...data], env);
    belay.server = await web(new URL(belay.server.url).port);
    const second = await web("0");
    others.push(second);
    const key = runBelay(
      ["token", "create", "--role", "admin", "--user", "admin@example.com", ...data],
      env,
    );
    await approve(page);
    others.push(await startWorker(["--no-model", ...data], env));
    await expect(runStatus(page)).toHaveText("Running");
    await expect(page.getByText("begun", { exact: true })).toBeVisible();

    const headers = { authorization: `Bearer ${key.stdout.trim()}` };
    await fetch(`${second.url}/api/v1/runs/1/cancel`, { method: "POST", headers });
    await expect(runStatus(page)).toHaveText("Cancelled");

    const backup = runBelay(["backup", ...data], env).stdout.trim();
    for (const where of [belay.dataDir, backup])
      expect(runBelay(["audit", "verify", "--data", where], env).stdout).toContain("is unbroken");
    expect(runBelay(["restore", backup, ...data], env).stderr).toContain("Another Belay is using");
    await page.goto("about:blank");
    for (const it of [belay.server, ...others])
      expect([await it.stop(), it.output()]).toEqual([
        0,
        expect.not.stringMatching(/Error|Warning/),
      ]);
  } finally {
    await Promise.all([belay.server, ...others].map((it) => it.stop("SIGKILL")));
    await postgres.close();
  }
});
