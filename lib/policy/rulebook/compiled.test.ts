import { expect, test, vi } from "vitest";
import { boundTokens } from "@/lib/base";
import { lintRules, parseRules } from "@/lib/engine/rules";
import { compileChecked, compileInSlices } from "./compiled";
import { lint } from "./editing/measure";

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
  expect((await compileInSlices(sourcesOf("Never run `halt`."))).rules).toBe(rules);
  const other = (await compileInSlices(sourcesOf("Never run `reboot`."))).rules;
  expect(other.constraints).toMatchObject([{ command: "reboot" }]);
});

test("a mistake is refused every time, though the text is known", async () => {
  const broken = sourcesOf("```belay\n- protekt: db\n```");
  expect((await compileInSlices(broken)).mistake?.message).toContain("protekt");
  await expect(compileChecked(broken)).rejects.toThrow("protekt");
});

test("other work runs all the while that a long file is linted", async () => {
  const rule = (_, at) =>
    `Never run \`halt ${at}\`.\n\nFor example:\n\n\`\`\`sh\nls ${at}\n\`\`\`\n`;
  const rules = parseRules(Array.from({ length: 150 }, rule).join("\n"), FILE);
  let turns = 0;
  const timer = setInterval(() => (turns += 1), 1);
  await lint(rules, { countTokens: boundTokens }).finally(() => clearInterval(timer));
  expect(turns).toBeGreaterThan(1);
});

test("past the most commands that it may check, lint says that it left some out", async () => {
  const rules = parseRules("For example:\n\n```sh\nls a\nls b\nls c\n```\n", FILE);
  const judge = vi.fn(async () => []);
  const { findings } = await lintRules(rules, { countTokens: boundTokens, judge, maxCommands: 2 });
  expect(judge).toHaveBeenCalledTimes(2);
  expect(findings.map(({ message }) => message)).toContain(
    "Only the first 2 of 3 commands were checked against the rules.",
  );
});
