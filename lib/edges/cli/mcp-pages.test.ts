import { expect, test } from "vitest";
import { Pager } from "./mcp-pages";

const cursorOf = ({ content }) => /cursor "(.+)"/.exec(content[0].text)?.[1];

test("a long result comes in pages that fit and that add up to it", () => {
  const pager = new Pager();
  expect(pager.ofJson({ id: 1 }).structuredContent).toEqual({ id: 1 });

  const answer = { output: 'a😀é"\n'.repeat(9000) };
  const pages = [pager.ofJson(answer)];
  while (cursorOf(pages.at(-1))) pages.push(pager.read(cursorOf(pages.at(-1))));
  for (const { content, structuredContent } of pages) {
    expect(Buffer.byteLength(content[0].text + content[1].text)).toBeLessThan(25_000);
    expect(content[1].text.isWellFormed()).toBe(true);
    expect(structuredContent).toBeUndefined();
  }
  expect(pages.at(-1).content[0].text).toBe("Page 5 of 5. This is the end.");
  expect(JSON.parse(pages.map(({ content }) => content[1].text).join(""))).toEqual(answer);
});

test("a cursor that is wrong or too old says so", () => {
  const pager = new Pager();
  const cursors = Array.from({ length: 21 }, () => cursorOf(pager.ofText("x".repeat(20_001))));
  expect(pager.read(cursors[1]).content[1].text).toBe("x");
  for (const cursor of [cursors[0], `${cursors[1]}0`, ""])
    expect(() => pager.read(cursor)).toThrow("wrong or too old");
});
