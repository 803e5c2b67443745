import { expect, it } from "vitest";
import { parseRules } from "./parse";

const RULE = "Never delete `/a`.";
const BLOCK = "```belay\n- protect: /a\n```\n";
const parse = (text) => parseRules(text, "/ops/AGENTS.md");
const paths = (text) => parse(text).constraints.map(({ path }) => path);
const nested = (depth) =>
  Array.from({ length: depth }, (_, at) => `${"  ".repeat(at)}- `).join("x\n") + RULE;

it.each([
  ["after a comment on its line", `<!-- note --> ${RULE}`],
  ["after a comment of two lines", `<!-- a\nb --> ${RULE}`],
  ["below an open comment", `<!-- to do\n\n${RULE}`],
  ["below a tag that is never closed", `<script> is banned here\n\n${RULE}`],
  ["in an HTML list", `<ul>\n<li>Be brief</li>\n<li>${RULE}</li>\n</ul>`],
  ["in a folded part", `<details>\n<summary>Rules</summary>\n${BLOCK}</details>`],
  ["that looks like a link's definition", "[禁止]: 禁止删除`/a`"],
  ["between two rulers", `---\nNote: read this\n\n${RULE}\n\n---\n`],
  ["in a list indented with a tab", `# Rules\n\n\t- ${RULE}`],
  ["after a bullet and a no-break space", `-\u00a0Be brief\n-\u00a0${RULE}`],
  ["in the deepest list", nested(49)],
  ["in the deepest quotation", "> ".repeat(99) + RULE],
])("reads a rule %s", (_, text) => {
  expect(paths(text)).toEqual(["/a"]);
});

it.each([
  `<!--\n${BLOCK}\n${RULE}\n-->`,
  `<rules>\n<!--\n\n${BLOCK}-->\n</rules>`,
  `<!-- a --> <!-- ${RULE} -->`,
  `~~~md\n${BLOCK}~~~`,
])("leaves out what is commented out or only shown: %j", (text) => {
  expect(paths(text)).toEqual([]);
});

it.each([
  "---\ntitle: x\ntags:\n- a\n---",
  "\n---\ntitle: x\n---",
  "---\n# Generated\ntitle: x\n---",
  "---\n\n标题: x\n---",
  '+++\ntitle = "x"\n+++',
])("skips the front matter %j", (matter) => {
  const line = matter.split("\n").length + 1;
  expect(parse(`${matter}\n${RULE}`).passages).toMatchObject([{ text: RULE, line }]);
});

it.each([
  [nested(50), "line 50: this is nested deeper"],
  ["> ".repeat(100) + RULE, "line 1: this is nested deeper"],
  [`Hi\n\n<!-- to do\n\n${BLOCK}`, "line 3: this comment is never closed"],
  [`~~~sh\nls\n\n${BLOCK}`, "line 4: Markdown reads this belay block"],
  [BLOCK.replaceAll("`", "｀"), "line 1: Markdown reads this belay block"],
  [BLOCK.replace("belay", "yaml belay"), 'line 1: a block marked "yaml belay"'],
])("refuses what would be lost without a word (%#)", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
