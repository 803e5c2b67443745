import { execFile } from "node:child_process";
import { statfs } from "node:fs/promises";
import { totalmem } from "node:os";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { requireSpace } from "@/lib/platform/models/install/disk";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { freeBytes } from "./disk";
import { localFacts } from "./local-facts";
import { readUse } from "./use";

// A test can neither mount a disk nor be a Mac, so what those report is scripted.
vi.mock("node:fs/promises", async (original) => ({ ...(await original()), statfs: vi.fn() }));
vi.mock("node:child_process", async (original) => {
  const real = await original();
  const { promisify } = await import("node:util");
  const run = vi.fn(promisify(real.execFile));
  return { ...real, execFile: Object.assign(() => {}, { [promisify.custom]: run }) };
});

test.runIf(process.platform === "linux").each([
  ["asks the system", {}],
  ["takes Node's word", { frsize: 512 }],
])("free space is counted in blocks, not in the transfer size: it %s", async (_, told) => {
  const folder = scratchFolder();
  const { stdout } = await promisify(execFile)("stat", ["-f", "-c", "%S", folder]);
  const disk = { bsize: 2 ** 20, blocks: 100, bfree: 10, bavail: 10, ...told };
  vi.mocked(statfs).mockResolvedValue(disk);
  const free = 10 * (told.frsize ?? Number(stdout));
  expect(await freeBytes(folder)).toBe(free);
  expect(await readUse(folder)).toMatchObject({ freeBytes: free, diskPercent: 90 });
  expect(await localFacts({}).space(folder)).toEqual({ freeBytes: free, usedBytes: 9 * free });
  await expect(requireSpace(folder, free + 1, "a model")).rejects.toThrow("needs");
});

test("on macOS the file cache does not count as used memory", async () => {
  const platform = Object.getOwnPropertyDescriptor(process, "platform");
  Object.defineProperty(process, "platform", { value: "darwin" });
  onTestFinished(() => void Object.defineProperty(process, "platform", platform));
  vi.mocked(statfs).mockRejectedValue(new Error("no disk"));
  execFile[promisify.custom].mockResolvedValueOnce({
    stdout: `Mach Virtual Memory Statistics: (page size of 16384 bytes)
Pages free:                                  30.
Pages wired down:                          2000.
Pages purgeable:                            500.
File-backed pages:                        90000.
Anonymous pages:                           7500.
Pages stored in compressor:                4000.
Pages occupied by compressor:              1000.`,
  });
  expect((await readUse("/")).memoryPercent).toBe((100 * 10_000 * 16_384) / totalmem());
});
