import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { atOnce } from "@/lib/base";
import { tokenize } from "./tokenize";

const BLOCKS = [
  "## Title",
  "Underlined\n---",
  "Two lines\nof text",
  "- one\n\n  - two\n\n- three",
  "> quoted\nand lazily continued",
  "```sh\nls\n\n## no heading\n```",
  "| a | b |\n| - | - |\n| 1 | 2 |",
  "    indented\n\n    code",
  `\`\`\`\n${"a long block\n\n".repeat(150)}\`\`\``,
  "1. a long list\n\n".repeat(150),
];

let seed = 7;
const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
const TEXT = Array.from({ length: 300 }, () => BLOCKS[below(BLOCKS.length)])
  .map((block) => block + "\n".repeat(1 + below(2)))
  .join("");

test("a text that is read in parts gives the tokens that it gives when read whole", () => {
  const outline = (tokens) =>
    tokens.map(({ type, map, level, content, hidden }) =>
      [type, map, level, content, hidden].join(),
    );
  expect(outline(atOnce(tokenize(TEXT)))).toEqual(outline(new MarkdownIt().parse(TEXT, {})));
});

test("a long text is read with pauses", () => {
  expect([...tokenize("A paragraph.\n\n".repeat(5000))].length).toBeGreaterThan(40);
});
