import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";

const pages = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));

const tokensOf = (file) => new MarkdownIt().parse(readFileSync(file, "utf8"), {});

const anchorsOf = (file) =>
  tokensOf(file)
    .filter((_, at, all) => all[at - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

const linksOf = (file) =>
  tokensOf(file)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet("href") ?? token.attrGet("src"))
    .filter((link) => link && !link.startsWith("https:"));

test.each(["README.md", "CONTRIBUTING.md", ...pages])(
  "every link in %s leads somewhere",
  (page) => {
    const broken = linksOf(page).filter((link) => {
      const [path, anchor] = link.split("#");
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    });
    expect(broken).toEqual([]);
  },
);
