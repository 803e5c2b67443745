import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { runBelay, startServer } from "./support/server";

test("a port in use and a damaged database are explained, and nothing is lost", async ({
  folder,
}) => {
  const server = await startServer(["--port", "0", "--data", folder, "--no-model"]);
  const second = runBelay(["start", "--port", new URL(server.url).port, "--data", folder]);
  await server.stop();
  expect(second).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^Port \d+ is in use.*--port/),
  });

  const database = join(folder, "belay.db");
  const damage = "damage ".repeat(1000);
  for (const suffix of ["-wal", "-shm"]) rmSync(database + suffix, { force: true });
  writeFileSync(database, damage);
  expect(runBelay(["start", "--port", "0", "--data", folder])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^The database .* is damaged.*Restore it/),
  });
  expect(readFileSync(database, "utf8")).toBe(damage);
});

test("links start with the public URL", async ({ folder }) => {
  const server = await startServer([
    "--port",
    "0",
    "--data",
    folder,
    "--no-model",
    "--public-url",
    "https://belay.example.com",
  ]);
  await server.stop();
  expect(server.setupLink).toMatch(/^https:\/\/belay\.example\.com\/join\/\w{40}$/);
});

test("the doctor tells the sound parts from each part that is not ready", async ({ folder }) => {
  await (await startServer(["--port", "0", "--data", folder, "--no-model"])).stop();
  writeFileSync(join(folder, "practice/AGENTS.md"), "");
  const { status, stdout } = runBelay(["doctor", "--data", folder], { OLLAMA_HOST: "127.0.0.1:9" });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^ok +Database/m);
  expect(stdout).toMatch(/^FAIL Host practice: .*empty/m);
  expect(stdout).toMatch(/^note Review: It is not set up/m);
  expect(stdout).toMatch(/^FAIL Ollama: .*127\.0\.0\.1:9/m);
});

test("the doctor takes no model for a fault only if one was named", async ({ folder }) => {
  test.skip(!process.env.BELAY_TEST_SANDBOX, "This machine's own Ollama would be found.");
  const env = { PATH: "/usr/bin:/bin", OLLAMA_HOST: "", OLLAMA_MODEL: "" };
  const doctor = (more = {}) => runBelay(["doctor", "--data", folder], { ...env, ...more });
  expect(doctor()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^note Ollama/m) });
  expect(doctor({ OLLAMA_MODEL: "qwen3:8b" }).status).toBe(1);
});

test("a second Belay on one data folder, and an emptied database, are refused", async ({
  folder,
}) => {
  const args = ["--port", "0", "--data", folder, "--no-model"];
  const server = await startServer(args);
  const second = runBelay(["start", ...args]);
  await server.stop();
  expect(second.stderr).toMatch(/^Another Belay is using/);

  writeFileSync(join(folder, "belay.db"), "");
  expect(runBelay(["start", ...args]).stderr).toContain("it has been emptied");
});

test("a key for the hooks can be made before the first start", ({ folder }) => {
  const args = ["--role", "agent", "--host", "external agents", "--data", folder];
  expect(runBelay(["token", "create", ...args]).stdout).toMatch(/^belay_\w+\n$/);
});
