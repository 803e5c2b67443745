import { chmodSync, linkSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { IN_SANDBOX } from "@/lib/testing/guard";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { walkInProcess } from "./files";
import { walk } from "./walk";

const env = { PATH: "/usr/bin:/bin" };
const byPath = ({ entries }) => entries.toSorted((a, b) => (a.path < b.path ? -1 : 1));

function largeTree() {
  const root = scratchFolder();
  mkdirSync(join(root, "sub 100%/deep"), { recursive: true });
  for (let count = 0; count < 900; count += 1) {
    writeFileSync(join(root, `sub 100%/deep/日志\n${count}`), "x".repeat(count));
  }
  symlinkSync("sub 100%", join(root, "link"));
  linkSync(join(root, "sub 100%/deep/日志\n7"), join(root, "twin"));
  return root;
}

it("describes a large tree as it does a small one, and stops at the limit", async () => {
  const root = largeTree();
  const tree = await walk(root, 2000, env);
  expect(tree.gap).toBeUndefined();
  expect(byPath(tree)).toEqual(byPath(await walkInProcess(root, 2000)));
  expect(await walk(root, 700, env)).toMatchObject({ gap: "limit", entries: { length: 700 } });
});

it.runIf(IN_SANDBOX)("says when part of a large tree is closed to it", async () => {
  const closed = join(largeTree(), "closed");
  mkdirSync(closed, { mode: 0 });
  onTestFinished(() => chmodSync(closed, 0o700));
  expect((await walk(join(closed, ".."), 2000, env)).gap).toBe("hidden");
});
