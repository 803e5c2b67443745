import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatePages } from "./docs-pages";

const pages = await generatePages();

test.each(pages)("%s is up to date, or `npm run docs` is due", (file, text) => {
  expect(readFileSync(file, "utf8")).toBe(text);
});
