import { expect, test } from "vitest";
import { maskRules } from "./mask";
import { parseRules } from "./parse";

test("a secret in a heading is not spelled out by its section's id", () => {
  const rules = parseRules("## Logs\na\n## Staging password: hunter2x\nb", "/ops/AGENTS.md");
  const { sections } = maskRules(rules);
  expect(sections.map(({ id }) => id)).toEqual(["logs", "r2"]);
  expect(JSON.stringify(sections)).not.toContain("hunter2x");
});
