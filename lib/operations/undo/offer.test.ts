import { statfs } from "node:fs/promises";
import { expect, test, vi } from "vitest";
import { BelayError } from "@/lib/base";
import { localFiles } from "@/lib/platform/machines/kept/local-files";
import { offerUndo } from "./offer";

// A test cannot mount a disk, so only the kernel's figures are scripted.
vi.mock("node:fs/promises", async (original) => ({ ...(await original()), statfs: vi.fn() }));

const affected = [
  { path: "/app/pid", change: "delete", bytes: 5 },
  { path: "/log/huge", change: "delete", bytes: 1e6 },
];

test.each([
  ["there is room everywhere", {}, { fits: true, isDefault: true }],
  ["the largest file's disk is nearly full", { "/log": 9 }, { fits: true, isDefault: false }],
  ["the data folder's disk is nearly full", { "/data": 9 }, { fits: true, isDefault: false }],
  ["the copy would take over half of what is free", { "/data": 1 }, { fits: false }],
])("what is offered when %s", async (_, percentFree, expected) => {
  vi.mocked(statfs).mockImplementation(async (path) => ({
    bsize: 1e6,
    blocks: 100,
    bavail: percentFree[path] ?? 10,
  }));
  expect(
    await offerUndo(localFiles, "/data", { verdict: "ask", exact: true, affected }),
  ).toMatchObject(expected);
});

test("a host that does not answer gets no offer, unless a copy was asked for", async () => {
  vi.mocked(statfs).mockResolvedValue({ bsize: 1e6, blocks: 100, bavail: 50 });
  const findBarrier = () => Promise.reject(new BelayError("unavailable", "web cannot be read"));
  const offer = (wasAsked) =>
    offerUndo({ ...localFiles, findBarrier }, "/data", { affected }, wasAsked);
  expect(await offer(false)).toBeUndefined();
  await expect(offer(true)).rejects.toThrow("web cannot be read");
});
