import { expect, it } from "vitest";
import { scratchServer } from "@/lib/testing/guard";

it.each([
  ["ls v\u0430r", "<U+0430> at position 5, which only looks like a Latin letter"],
  ["ls '\u0435tc'", "<U+0435> at position 5"],
  ["ls -\u0430", "<U+0430> at position 5"],
  ["ls l\u03bfg", "<U+03BF> at position 5"],
  ["ls –l", "<U+2013> at position 4, which only looks like a hyphen"],
  ["ls --almost–all", "<U+2013> at position 12"],
  ["ls “my files”", "<U+201C> at position 4, which only looks like a quote"],
  ["ls var\u2215log", "looks like a slash"],
])("names the look-alike in %s", async (command, why) => {
  const answer = await scratchServer().check(command);
  expect(answer).toMatchObject({ verdict: "ask", why: expect.stringContaining(why) });
});

it.each([
  "ls отчёт_final.txt сор.log отчётQ1",
  "ls Größe café 5μs ışık αρχείο",
  "ls 日本語ログ（１）backup.txt",
  "ls Anna’s 2020–2021",
  "ls 'Report –draft “two”.pdf'",
])("leaves ordinary names alone: %s", async (command) => {
  expect((await scratchServer().check(command)).verdict).toBe("allow");
});
