import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { writeSources } from "./write-source";

function withFile(content = "old\n") {
  const folder = scratchFolder();
  const file = join(folder, "AGENTS.md");
  writeFileSync(file, content);
  return { folder, file, other: join(folder, "CLAUDE.md") };
}

const read = (file) => readFileSync(file, "utf8");
const asUser = test.skipIf(process.getuid() === 0);

test.each([
  ["LF", "old\n", "新\nb\n", false],
  ["CRLF and a BOM", "\ufeffold\r\n", "\ufeff新\r\nb\r\n", false],
  ["UTF-16", Buffer.from("\ufeffold\r\n", "utf16le"), "\ufeff新\r\nb\r\n", true],
  ["UTF-16 with no mark", Buffer.from("old\r\n", "utf16le"), "新\r\nb\r\n", true],
  ["GBK", Buffer.from("bdfbd6b90a", "hex"), "新\nb\n", true],
])("a file in %s keeps its line ends and mark", async (_, before, after, isConverted) => {
  const { file } = withFile(before);
  expect(await writeSources([{ file, text: "新\nb\n" }])).toEqual(isConverted ? [file] : []);
  expect(read(file)).toBe(after);
});

test("a file is replaced whole, with its mode, behind its symbolic link", async () => {
  const { folder, file, other } = withFile();
  chmodSync(file, 0o640);
  symlinkSync("AGENTS.md", other);
  const before = statSync(file);
  await writeSources([{ file: other, text: "new\n" }]);

  expect([read(file), lstatSync(other).isSymbolicLink()]).toEqual(["new\n", true]);
  expect(statSync(file).mode).toBe(before.mode);
  expect(statSync(file).ino).not.toBe(before.ino);
  expect(readdirSync(folder)).toHaveLength(2);
});

test("a hard link gets the new text too", async () => {
  const { file, other } = withFile();
  linkSync(file, other);
  await writeSources([{ file, text: "new\n" }]);
  expect(read(other)).toBe("new\n");
});

asUser("a writable file in a read-only folder is written where it is", async () => {
  const { folder, file } = withFile();
  chmodSync(folder, 0o500);
  await writeSources([{ file, text: "new\n" }]).finally(() => chmodSync(folder, 0o700));
  expect(read(file)).toBe("new\n");
});

asUser("if one file is read-only, none is changed", async () => {
  const { folder, file, other } = withFile();
  writeFileSync(other, "old\n", { mode: 0o444 });
  const both = [file, other].map((it) => ({ file: it, text: "new\n" }));
  await expect(writeSources(both)).rejects.toThrow(`Belay may not write ${other}`);
  expect([read(file), read(other), readdirSync(folder).length]).toEqual(["old\n", "old\n", 2]);
});
