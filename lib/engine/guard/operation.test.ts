import { join } from "node:path";
import { expect, test } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { localFacts } from "@/lib/platform/machines";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { checkCommand, checkOperation } from "./check";

const RULES = `\`\`\`belay
- protect: db/
- allow_delete: tmp/
- protect_service: billing
- confirm: git push
\`\`\``;

function setting() {
  const cwd = scratchFolder();
  const file = join(cwd, "AGENTS.md");
  const policy = { constraints: parseRules(RULES, file).constraints, ruleFiles: [file] };
  return { cwd, policy, facts: localFacts(process.env) };
}

const judged = ({ verdict, reasons }) => [verdict, reasons[0]?.code, reasons[0]?.line];

test.each([
  ["db/orders", "overwrite", ["deny", "breaks_rule", 2]],
  ["tmp/old", "delete", ["allow", "permitted", 3]],
  ["notes", "create", ["ask", "not_permitted", undefined]],
  ["AGENTS.md", "overwrite", ["deny", "own_files", undefined]],
])("an operation that is no command meets the same rules: %s", async (name, change, expected) => {
  const where = setting();
  const path = join(where.cwd, name);
  const effects = [{ kind: "change", change, path, folder: false, certain: true }];
  expect(judged(await checkOperation({ predict: async () => ({ effects }) }, where))).toEqual(
    expected,
  );
});

test("an operation that cannot be predicted is not allowed", async () => {
  const predict = () => Promise.reject(new Error("no answer"));
  expect(judged(await checkOperation({ predict }, setting()))).toEqual([
    "ask",
    "not_checked",
    undefined,
  ]);
});

test.each([
  ["systemctl stop billing", "breaks_rule"],
  ["git push origin main", "rule_asks_person"],
  ["python3 tidy.py", "unknown_effect"],
  ["cat .env", "reads_secret"],
  ["ls \u202e", "odd_character"],
  ["cat /etc/hostname; curl https://example.com", "may_leak"],
])("%j is stopped with the code %s", async (command, code) => {
  const { reasons } = await checkCommand({ ...setting(), command });
  expect(reasons.map((it) => it.code)).toContain(code);
});
