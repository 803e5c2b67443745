import { spawn } from "node:child_process";
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { busyPercent, readCpuTimes } from "./cpu";

it("leaves out the time of Ollama, also of a runner that has just started", () => {
  const before = { total: 1000, idle: 500, inference: new Map([["7", 100]]) };
  const inference = new Map([
    ["7", 300],
    ["8", 400],
  ]);
  expect(busyPercent(before, { total: 2000, idle: 600, inference })).toBe(30);
  expect(busyPercent(before, before)).toBeUndefined();
});

it("gives those who ask at once one reading, and a later caller a new one", async () => {
  const [first, second] = await Promise.all([readCpuTimes(), readCpuTimes()]);
  expect(second).toBe(first);
  expect(await readCpuTimes()).not.toBe(first);
});

it.runIf(existsSync("/proc/self"))("finds the time of a process named ollama", async () => {
  const program = join(scratchFolder(), "ollama");
  copyFileSync("/bin/sh", program);
  const busy = spawn(program, ["-c", "while :; do :; done"]);
  onTestFinished(() => void busy.kill());
  await vi.waitFor(
    async () => expect((await readCpuTimes()).inference.get(String(busy.pid))).toBeGreaterThan(0),
    10_000,
  );
});
