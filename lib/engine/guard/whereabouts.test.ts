import { expect, test } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { localFacts } from "@/lib/platform/machines";
import { block } from "@/lib/testing/guard";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { checkCommand } from "./check";

const RULES = block(
  "environment: dev\n  hosts: dev-*",
  "environment: prod\n  hosts: db-1",
  "allow: change anything\n  in: dev",
);

function check(command, names = { hostNames: ["dev-1"] }) {
  const { constraints } = parseRules(RULES, "/AGENTS.md");
  const policy = { constraints, ruleFiles: [], opensApprovals: true, ...names };
  return checkCommand({
    command,
    cwd: scratchFolder(),
    policy,
    facts: localFacts({ PATH: process.env.PATH }),
  });
}

test.each([
  ["touch a", false],
  ["git push origin main", undefined],
  ["./deploy", undefined],
  ["touch a; psql -h db-1 -c 'drop table a'", true],
])("on a machine in dev, whether %j is in production is %s", async (command, isProduction) => {
  expect((await check(command)).whereabouts!.isProduction).toBe(isProduction);
});

test("a host's former name brings no permission, and does not place it", async () => {
  expect((await check("touch a")).verdict).toBe("allow");
  const renamed = await check("touch a", { hostNames: ["shop-1"], formerNames: ["dev-1"] });
  expect([renamed.verdict, renamed.whereabouts]).toEqual(["ask", { environments: ["dev"] }]);
});
