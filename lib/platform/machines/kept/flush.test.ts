// A test cannot cut the power, so it watches what is flushed.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { keepAside } from "./keep-aside";
import { localFiles } from "./local-files";
import { putBack } from "./put-back";
import { runTool } from "./run-tool";

const flushed = vi.hoisted(() => vi.fn());

vi.mock("./run-tool", { spy: true });
vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  const open = async (path, ...rest) =>
    Object.assign(await real.open(path, ...rest), { sync: () => flushed(path) });
  return { ...real, open };
});

beforeEach(() => {
  flushed.mockReset();
  vi.mocked(runTool).mockClear();
});

function withFiles(count: number) {
  const [site, store] = [join(scratchFolder(), "site"), join(scratchFolder(), "undo/1")];
  mkdirSync(site);
  const files = Array.from({ length: count }, (_, index) => join(site, `${index}`));
  for (const file of files) writeFileSync(file, "text");
  const atRisk = { files, folders: [], moves: [] };
  const keep = () => keepAside(localFiles, store, atRisk, new AbortController().signal);
  return { site, store, files, keep };
}

const flushedPaths = () => flushed.mock.calls.flat();

test("a copy is flushed with its folders, and so is what comes back", async () => {
  const { site, store, files, keep } = withFiles(2);
  const kept = await keep();
  const copies = [join(store, "0"), join(store, "1"), store, dirname(store)];
  expect(flushedPaths()).toEqual(expect.arrayContaining(copies));
  rmSync(site, { recursive: true });
  await putBack(localFiles, store, kept, new Date());
  expect(flushedPaths()).toEqual(expect.arrayContaining([...files, site]));
});

test("a copy that cannot be flushed is not kept", async () => {
  const { store, keep } = withFiles(1);
  flushed.mockRejectedValue(new Error("EIO"));
  await expect(keep()).rejects.toThrow("could not be made (EIO)");
  expect(readdirSync(dirname(store))).toEqual([]);
});

test.runIf(process.platform === "linux")("many files share one flush, if it works", async () => {
  const { keep } = withFiles(100);
  await keep();
  const syncs = vi.mocked(runTool).mock.calls.filter(([tool]) => tool === "sync");
  expect(syncs).toEqual([["sync", ["-f", expect.any(String)]]]);
  expect(flushed).not.toHaveBeenCalled();
  vi.mocked(runTool)
    .mockResolvedValueOnce(Buffer.from("")) // The look for ACLs.
    .mockRejectedValueOnce(new Error("no such option"));
  await keep();
  expect(flushedPaths().length).toBeGreaterThan(100);
});
