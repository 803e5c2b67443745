import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { loadRules } from "./rule-file";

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
  ["big-endian UTF-16 with no mark", Buffer.from(TEXT, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(TEXT, "latin1")],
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

it("names a missing file and a folder", async () => {
  await expect(loadRules(join(folder, "no.md"))).rejects.toMatchObject({ code: "not_found" });
  await expect(loadRules(folder)).rejects.toThrow(/is not a file/);
});
