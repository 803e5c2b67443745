import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { serveLoopback } from "@/lib/testing/loopback";
import { closing, isolated, startService } from "@/lib/testing/model-service";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { startScriptedOllama } from "@/lib/testing/scripted-ollama";

const EMPTY_OLLAMA = `#!${process.execPath}
require("fs").writeFileSync(__filename + ".started", "");
require("http")
  .createServer((_, response) => response.end('{"version":"0.24.0","models":[]}'))
  .listen(new URL(process.env.OLLAMA_HOST).port, "127.0.0.1");`;

/** A machine with an `ollama` on PATH that has no models, and a systemd that says `state`. */
async function machine(defaultOllama: string, state = "inactive") {
  const PATH = scratchFolder();
  writeFileSync(join(PATH, "ollama"), EMPTY_OLLAMA, { mode: 0o755 });
  writeFileSync(join(PATH, "systemctl"), `#!/bin/sh\necho ${state}\n`, { mode: 0o755 });
  const service = startService(await isolated({ PATH }, { defaultOllama }));
  return { service, hasStartedAnother: () => existsSync(join(PATH, "ollama.started")) };
}

async function notYetListening() {
  const { url, close } = await serveLoopback(() => undefined);
  await close();
  const port = Number(new URL(url).port);
  return { url, listen: () => closing(startScriptedOllama({ port, model: "qwen3:8b" })) };
}

test("no second Ollama is started beside one that is slow to answer", async () => {
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  vi.spyOn(AbortSignal, "timeout").mockImplementation((ms) => timeout(ms / 200));
  const { url } = await closing(serveLoopback(() => undefined));
  const { service, hasStartedAnother } = await machine(url);
  expect(await service.install()).toMatchObject({
    state: "failed",
    problem: expect.stringContaining("has not answered"),
  });
  expect(hasStartedAnother()).toBe(false);
});

test.each(["active", "activating"])(
  "a service that systemd calls %s is waited for",
  async (state) => {
    const { url, listen } = await notYetListening();
    const { service, hasStartedAnother } = await machine(url, state);
    const status = service.refresh();
    await setTimeout(300);
    await listen();
    expect(await status).toMatchObject({ state: "ready", url });
    expect(hasStartedAnother()).toBe(false);
  },
);

test("an empty Ollama that Belay started gives way when the usual one is back", async () => {
  const { url, listen } = await notYetListening();
  const { service, hasStartedAnother } = await machine(url);
  expect(await service.refresh()).toMatchObject({ state: "needs_consent" });
  expect(hasStartedAnother()).toBe(true);
  await listen();
  expect(await service.refresh()).toMatchObject({ state: "ready", url });
});
