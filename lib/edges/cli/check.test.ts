import { join } from "node:path";
import { Readable } from "node:stream";
import { afterEach, expect, it, vi } from "vitest";
import { scratchServer } from "@/lib/testing/guard";
import { check } from "./check";

vi.mock("./print-once", () => ({ printOnce: (text) => console.log(text) }));

afterEach(() => vi.restoreAllMocks());

async function run(words, options) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  log.mockClear();
  return { code: await check(words, options), lines: log.mock.calls.flat() };
}

it("exits by verdict, and finds the rule file in the working folder", async () => {
  const { root: cwd } = scratchServer();
  expect((await run(["df -h"], { cwd })).code).toBe(0);
  expect((await run(["rm home/notes.txt"], { cwd })).code).toBe(3);
  const { code, lines } = await run(["rm -r var/db"], { cwd });
  expect(code).toBe(1);
  expect(lines[0]).toMatch(
    /^deny: Deletes all 2 files in var\/db.*\n.*protected\. \(AGENTS.md:3\)/,
  );
});

it("shows a denial's suggestion in text and in JSON", async () => {
  const { root: cwd } = scratchServer();
  expect((await run(["rm tmp/*"], { cwd })).lines[0]).toMatch(/\ntry instead: rm -- tmp\/two$/);
  const { lines } = await run(["rm tmp/*"], { cwd, json: true });
  expect(JSON.parse(lines[0]).suggestion).toBe("rm -- tmp/two");
});

it("keeps separate words as they are", async () => {
  const { root: cwd } = scratchServer();
  const { lines } = await run(["rm", "var/log/web/old access.log"], { cwd, json: true });
  expect(JSON.parse(lines[0]).affected).toEqual([join(cwd, "var/log/web/old access.log")]);
});

it("answers every line of a stream, a bad one too", async () => {
  const { root: cwd } = scratchServer();
  const input = '{"id":"a","command":"rm *","cwd":"var/db"}\r\n\nnonsense\n{"id":7,"command":"ls"}';
  vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([input]));
  const { code, lines } = await run([], { cwd, jsonl: true });
  expect(code).toBe(0);
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: "a", verdict: "deny" },
    { id: null, verdict: "ask", reasons: [{ message: expect.stringContaining("Line 3") }] },
    { id: 7, verdict: "allow" },
  ]);
});

it("refuses a wrong call", async () => {
  await expect(check([], {})).rejects.toThrow(/no command/);
  await expect(check(["ls"], { cwd: "/no/such" })).rejects.toThrow(/is not a folder/);
});
