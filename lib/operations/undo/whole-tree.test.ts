import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localFacts, putBack } from "@/lib/platform/machines";
import { localFiles } from "@/lib/platform/machines/kept/local-files";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { testWholeTrees } from "@/lib/testing/whole-tree";

testWholeTrees(async () => {
  const cwd = scratchFolder();
  return { files: localFiles, facts: localFacts({ PATH: process.env.PATH }), cwd, there: cwd };
});

test("a copy in the first stored format, which lists only files and links, still restores", async () => {
  const [root, store] = [scratchFolder(), scratchFolder()];
  const common = { uid: process.getuid!(), gid: process.getgid!(), modifiedMs: 1e9 };
  const [link, path] = [join(root, "old/link"), join(root, "old/deep/file")];
  const kept = [
    { ...common, path: link, bytes: 9, mode: 0o120777, target: "deep/file" },
    { ...common, path, bytes: 5, mode: 0o100640 },
  ];
  fs.writeFileSync(join(store, "1"), "first");
  expect(await putBack(localFiles, store, kept, new Date())).toMatchObject({
    restored: 2,
    skipped: [],
  });
  expect(fs.readFileSync(link, "utf8")).toBe("first");
  expect(fs.statSync(path)).toMatchObject({ mode: 0o100640, mtimeMs: 1e9 });
});
