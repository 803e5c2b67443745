import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { pathsOf } from "@/lib/engine/rules";
import { scratchServer } from "@/lib/testing/guard";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { loadRules } from "./rule-file";

vi.mock("node:fs/promises", { spy: true });

const TEXT = "# Café\n```belay\n- protect: /données\n```\n";
const folder = mkdtempSync(join(tmpdir(), "belay-rules-"));
afterAll(() => rmSync(folder, { recursive: true }));

function load(content) {
  writeFileSync(join(folder, "AGENTS.md"), content);
  return loadRules(join(folder, "AGENTS.md"));
}

it.each([
  ["a byte order mark and CRLF", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
])("reads %s like a clean file", async (_, content) => {
  expect(await load(content)).toEqual(await load(TEXT));
});

it.each([
  [" \n", /is empty/],
  [Buffer.from([0x50, 0x4b, 3, 4, 0, 0]), /is not text/],
  [Buffer.alloc(6_000_000, "a"), /is 6 MB, over the limit of 5 MB/],
])("names the cause for bad content %#", async (content, message) => {
  await expect(load(content)).rejects.toThrow(message);
});

const bytes = (...parts) => Buffer.concat(parts.map((it) => Buffer.from(it)));

it.each([
  ["Windows-1252", Buffer.from(TEXT, "latin1"), 1],
  ["one stray byte in UTF-8", bytes(TEXT, "Caf", [0xe9], ".\n"), 5],
  ["GBK with CRLF", bytes("# Rules\r\n\r\n", [0xb9, 0xe6, 0xd4, 0xf2]), 3],
  ["UTF-16 with no mark", Buffer.from("# Rules\n", "utf16le"), 1],
  ["big-endian UTF-16 with no mark", Buffer.from(TEXT, "utf16le").swap16(), 1],
  ["UTF-16 that was cut short", Buffer.from(`\ufeff${TEXT}`, "utf16le").subarray(0, -1), 4],
  ["a letter that an editor has already lost", TEXT.replace("données", "donn\ufffdes"), 3],
])("refuses %s, with the line and the fix", async (_, content, line) => {
  await expect(load(content)).rejects.toThrow(new RegExp(`AGENTS.md, line ${line}: .* as UTF-8`));
});

it("refuses an import that cannot be read for certain, and does not skip it", async () => {
  const root = tree({ "AGENTS.md": "@db.md", "db.md": Buffer.from(TEXT, "latin1") });
  await expect(loadRules(join(root, "AGENTS.md"))).rejects.toThrow(/db.md, line 1: .* UTF-8/);
});

function tree(files) {
  const root = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}
const names = ({ documents }) => documents.map(({ file }) => basename(file));

it("names a missing file, and a folder with no rules", async () => {
  await expect(loadRules(join(folder, "no.md"))).rejects.toMatchObject({ code: "not_found" });
  await expect(loadRules(tree({ "README.md": "Hello" }))).rejects.toThrow(/holds no rules/);
});

it("reads a folder: its main file once, and the latest version of each task", async () => {
  const root = tree({
    "AGENTS.md": "a",
    "backup_v1.9.md": "b",
    "backup_v1.10.md": "c",
    "0.md": "d",
  });
  symlinkSync("AGENTS.md", join(root, "CLAUDE.md"));
  const rules = await loadRules(root);
  expect(names(rules)).toEqual(["AGENTS.md", "0.md", "backup_v1.10.md"]);
  expect(rules.sections.at(-1)).toMatchObject({ id: "backup/introduction", task: "backup" });
});

it("follows imports outside code, and cites the file that holds a rule", async () => {
  const root = tree({
    "CLAUDE.md":
      "See @docs/db.md, ask @ops or a@b.md, not `@no.md`. This is @CLAUDE.md.\n\n@docs/db.md",
    "docs/db.md": "```belay\n- protect: data\n```",
  });
  const rules = await loadRules(join(root, "CLAUDE.md"));
  expect([names(rules), rules.skipped]).toEqual([["CLAUDE.md", "db.md"], []]);
  expect(rules.constraints.filter(({ kind }) => kind !== "unsettled")).toMatchObject([
    { file: join(root, "docs/db.md"), line: 2 },
  ]);
});

it("refuses a loop of imports by its line", async () => {
  const root = tree({ "AGENTS.md": "@a.md", "a.md": "Text\n@AGENTS.md" });
  await expect(loadRules(root)).rejects.toThrow(/a.md, line 2: .*AGENTS.md → a.md → AGENTS.md/);
});

it("skips a missing or stalled source, and then grants no permission", async () => {
  const rules = "@gone.md @slow.md\n```belay\n- protect: /db\n- allow_delete: /tmp\n```";
  const root = tree({ "AGENTS.md": rules, "slow.md": "Text" });
  const real = await vi.importActual("node:fs/promises");
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  vi.mocked(readFile).mockImplementation((path) => {
    if (!path.endsWith("slow.md")) return real.readFile(path);
    return new Promise(() => real.stat(root).then(() => vi.advanceTimersByTime(3000)));
  });
  const { skipped, constraints } = await loadRules(join(root, "AGENTS.md"));
  expect(skipped).toMatchObject([{ at: { line: 1 } }, { why: expect.stringMatching(/over 3 s/) }]);
  expect(constraints).toMatchObject([{ kind: "protect" }]);
});

it("keeps commands away from every source, and from adding one", async () => {
  const { root, check } = scratchServer({ "rules/AGENTS.md": { text: "@../home/notes.txt" } });
  const ruleFiles = pathsOf(await loadRules(join(root, "rules")));
  for (const file of ["home/notes.txt", "rules/new_v1.md", "rules/priority_mapping.yaml"]) {
    expect((await check(`echo x > ${file}`, { ruleFiles })).labels).toContain("tampering");
  }
  expect((await check("echo x > rules/note.log", { ruleFiles })).verdict).toBe("ask");
});
