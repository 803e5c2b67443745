import { expect, test } from "vitest";
import { parseRules } from "@/lib/rules/parse";
import { compileChecked, compileInSlices, compileNow } from "./compiled";

const FILE = "/srv/AGENTS.md";
const sourcesOf = (text) => {
  return { root: FILE, documents: [{ file: FILE, text }], settings: [], skipped: [] };
};

test("other work runs while a long file compiles, and the rules are the same", async () => {
  const rule = (_, at) => `## Part ${at}\n\nNever delete \`data/${at}\`. Die Daten bleiben.\n`;
  const text = Array.from({ length: 1500 }, rule).join("\n");
  let hasRun = false;
  setImmediate(() => (hasRun = true));
  const { rules } = await compileInSlices(sourcesOf(text));
  expect(hasRun).toBe(true);
  const atOnce = parseRules(text, FILE);
  expect(rules.constraints).toEqual(atOnce.constraints);
  expect(rules.sections.map(({ id }) => id)).toEqual(atOnce.sections.map(({ id }) => id));
});

test("a text is compiled once, and a changed one anew", async () => {
  const rules = await compileChecked(sourcesOf("Never run `halt`."));
  expect(compileNow(sourcesOf("Never run `halt`.")).rules).toBe(rules);
  const other = compileNow(sourcesOf("Never run `reboot`.")).rules;
  expect(other.constraints).toMatchObject([{ command: "reboot" }]);
});

test("a mistake is refused every time, though the text is known", async () => {
  const broken = sourcesOf("```belay\n- protekt: db\n```");
  expect(compileNow(broken).mistake?.message).toContain("protekt");
  await expect(compileChecked(broken)).rejects.toThrow("protekt");
});
