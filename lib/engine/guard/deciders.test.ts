import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compareConstraints, parseRules, toStatement } from "@/lib/engine/rules";
import { localFacts } from "@/lib/platform/machines";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { checkCommand } from "./check";

const RULES = `
- environment: prod
  contexts: east
  decided_by: sre
- environment: data
  hosts: pg-main
  decided_by: dba
- environment: dev
  contexts: kind
  decided_by: keyboard
- environment: staging
  contexts: stage
- confirm_delete: tmp
  decided_by: keyboard
- ask: restart services, deployments
  decided_by: keyboard
- confirm: kubectl drain
  decided_by: approvers
- confirm: docker stop
  decided_by: keyboard
- confirm: docker stop db
- confirm: kubectl get nodes`;

const compile = (statements, file = "/srv/AGENTS.md") =>
  parseRules(`\`\`\`belay\n${statements}\n\`\`\``, file).constraints;

function check(command, statements = RULES) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, "tmp"));
  for (const name of ["tmp/a", "tmp/b", "c"]) writeFileSync(join(cwd, name), "x");
  const policy = {
    constraints: compile(statements, join(cwd, "AGENTS.md")),
    ruleFiles: [],
    opensApprovals: true,
  };
  const facts = localFacts({ PATH: process.env.PATH, HOME: cwd });
  return checkCommand({ command, cwd, policy, facts });
}

test.each([
  ["ls", undefined],
  ["rm tmp/a", "keyboard"],
  ["rm tmp/a c", "approvers"],
  ["rm tmp/a; ./unknown", "approvers"],
  ["systemctl restart app", "keyboard"],
  ["systemctl restart app; systemctl stop app", "approvers"],
  ["docker stop web", "keyboard"],
  ["docker stop web > c", "approvers"],
  ["docker stop db", "approvers"],
  ["kubectl --context kind -n a delete pod x", "keyboard"],
  ["kubectl --context kind -n a delete pod x; rm tmp/a", "keyboard"],
  ["kubectl --context kind get nodes", "keyboard"],
  ["kubectl --context kind drain n1", "approvers"],
  ["kubectl --context stage -n a delete pod x", "approvers"],
  ["kubectl --context stage -n a rollout restart deploy/x", "keyboard"],
  ["kubectl --context east -n a rollout restart deploy/x", "sre"],
  ["kubectl --context east get nodes", "sre"],
  ["kubectl --context east delete pod x; psql -h pg-main a -c 'drop table t'", "dba sre"],
  ["kubectl --context other delete pod x", "dba sre"],
])("%s is decided by %s", async (command, expected) => {
  expect((await check(command)).deciders?.join(" ")).toBe(expected);
});

test("the keyboard answers neither for an unplaced target nor for a ban that may be broken", async () => {
  const dev = "- environment: dev\n  contexts: kind\n  decided_by: keyboard";
  expect((await check("kubectl delete pod x", dev)).deciders).toEqual(["approvers"]);
  const banned = `${dev}\n- deny: delete pvcs`;
  const { deciders } = await check("kubectl --context kind delete ns a", banned);
  expect(deciders).toEqual(["approvers"]);
});

test("a decider goes only where someone is asked, and is written back", () => {
  expect(() => compile("- forbid: rm\n  decided_by: sre")).toThrow("asks nobody");
  expect(() => compile("- confirm: rm\n  decided_by: sre, dba")).toThrow("not one decider");
  const statement = "- confirm: rm\n  decided_by: sre";
  expect(toStatement(compile(statement)[0])).toBe(statement);
});

test.each([
  ["sre", "approvers", true],
  ["sre", "dba", true],
  ["approvers", "", true],
  ["", "keyboard", true],
  ["keyboard", "", false],
  ["approvers", "sre", false],
])("from %j to %j loosens: %s", (from, to, loosens) => {
  const by = (decider) => compile(`- confirm: rm${decider && `\n  decided_by: ${decider}`}`);
  expect(compareConstraints(by(from), by(to)).loosened.length > 0).toBe(loosens);
});

test("a new statement for the keyboard asks the approvers until an admin accepts it", () => {
  const added = compile("- confirm: rm\n  decided_by: keyboard");
  const { loosened, tightened } = compareConstraints([], added);
  expect(loosened).toHaveLength(1);
  expect(tightened.map((it) => toStatement(it.constraint))).toEqual(["- confirm: rm"]);
});

test.each([
  ["rm c", undefined],
  ["kubectl --context east delete ns a", "prod"],
  ["kubectl --context kind delete ns a; kubectl --context east delete pod a", "prod"],
  ["kubectl --context other delete ns a", "other"],
  ["psql -h pg-2 shop -c 'drop table t'", "pg-2"],
  ["ssh me@box reboot", "box"],
])("the target of %s is %s", async (command, expected) => {
  expect((await check(command)).target).toBe(expected);
});

test.each([
  ["systemctl stop app", ["Stops service app"]],
  ["sudo systemctl stop app", ["Runs as another user", "Stops service app"]],
  ["ssh box systemctl stop app", ["On box, stops service app at host box"]],
  ["kubectl --context a -n b delete pod c d", ["Deletes any pod by name at context a/b"]],
  ["psql -h pg shop -c 'drop table t'", ["Drops table t at host pg/shop"]],
  ["rm tmp/a", [expect.stringMatching(/^Deletes files directly in .*tmp$/)]],
  ["psql -h pg -c 'drop table t'", undefined],
  ["kubectl --context a -n b delete pod -l x=y", undefined],
  ["systemctl stop $(cat absent)", undefined],
  ["systemctl stop app; ./unknown", undefined],
  ["curl -X POST https://a.example", undefined],
])("the deeds of %s", async (command, expected) => {
  expect((await check(command, "")).deeds).toEqual(expected);
});
