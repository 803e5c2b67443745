import { expect, it } from "vitest";
import { compareConstraints, meetsAddress, parseRules, toStatement } from "@/lib/engine/rules";
import { keyOfCall } from "@/lib/engine/shell";
import { scratchServer } from "@/lib/testing/guard";
import { checkCommand } from "./check";

const block = (body) => `\`\`\`belay\n${body}\n\`\`\`\n`;
const compile = (value) =>
  parseRules(block(`- protect_resource: ${value}`), "/AGENTS.md").constraints;
const RULES = "- protect_resource: aws_db_instance.main\n- allow_run: tofu ...";

it.each([
  ["aws_db_instance", "aws_db_instance.main", "yes"],
  ["aws_db_instance", 'module.a["x.y"].module.b.aws_db_instance.main[0]', "yes"],
  ["aws_db_instance", "aws_db_instance_role.main", "no"],
  ["aws_db_instance", "aws_instance.aws_db_instance", "no"],
  ["aws_db_instance", "data.aws_db_instance.main", "no"],
  ["aws_db_instance", "module.db", "maybe"],
  ["aws_rds_*", "aws_rds_cluster.main", "yes"],
  ["*.main", "aws_vpc.main", "yes"],
  ["aws_instance.web", 'aws_instance.web["a]\\"b"]', "yes"],
  ["aws_instance.web[0]", "aws_instance.web[0]", "yes"],
  ["aws_instance.web[0]", "aws_instance.web[10]", "no"],
  ["aws_instance.web[0]", "aws_instance.web", "yes"],
  ['aws_instance.web["eu-*"]', 'aws_instance.web["eu-1"]', "yes"],
  ['aws_instance.web["eu-*"]', 'aws_instance.web["us-1"]', "no"],
  ["module.db", "module.db[1].module.disk.aws_ebs_volume.a", "yes"],
  ["module.db", "module.db2.aws_ebs_volume.a", "no"],
  ["module.db", "aws_ebs_volume.db", "no"],
  ["module.db.aws_vpc.a", "aws_vpc.a", "no"],
  ["module.db.aws_vpc.a", "module.db", "yes"],
  ["module.db.module.disk", "module.db.aws_vpc.a", "no"],
])("%s against %s gives %s", (pattern, address, match) => {
  const [rule] = compile(pattern.startsWith("*") ? `"${pattern}"` : pattern);
  expect(rule).toMatchObject({ kind: "protect_resource", address: pattern });
  expect(parseRules(block(toStatement(rule)), "/AGENTS.md").constraints).toEqual([rule]);
  expect(meetsAddress(pattern, address)).toBe(match);
});

it.each(["a, b", "a.b.c", "module", "data.aws_ami.x", "a[0]", "a.b.", "a.b['x']"])(
  "refuses %s, which would match nothing",
  (value) => expect(() => compile(value)).toThrow("not the type or address"),
);

it("counts a narrower address as loosening", () => {
  const loosened = (before, after) => compareConstraints(compile(before), compile(after)).loosened;
  expect(loosened("aws_vpc.main", "aws_vpc")).toEqual([]);
  expect(loosened("aws_vpc", "aws_vpc.main")).toHaveLength(1);
  expect(loosened("aws_vpc_peer", "aws_vpc")).toHaveLength(1);
});

it.each([
  ["tofu apply -auto-approve", "ask"],
  ["tofu destroy -target=aws_vpc.main", "ask"],
  ["tofu destroy -target=aws_db_instance.main", "deny"],
  ["tofu -chdir=etc apply -destroy -target 'aws_db_instance.main[0]'", "deny"],
  ["tofu apply -target=aws_db_instance.main", "ask"],
  ["ssh ci terraform apply --replace=aws_db_instance.main", "deny"],
  ["tofu taint module.a.aws_db_instance.main", "deny"],
  ["tofu taint aws_vpc.main", "allow"],
  ["tofu state rm aws_vpc.main aws_db_instance.main", "deny"],
  ["tofu state rm -dry-run aws_db_instance.main", "allow"],
  ["tofu state rm module.a", "ask"],
  ['tofu state rm "$(cat /dev/stdin)"', "ask"],
  ["tofu state mv aws_db_instance.main aws_db_instance.old", "deny"],
  ["tofu state mv aws_db_instance.main module.a.aws_db_instance.main", "allow"],
  ["tofu state push other.json", "ask"],
  ["terragrunt run-all apply", "ask"],
  ["tofu plan -destroy -target=aws_db_instance.main", "allow"],
])("with no plan, %s gets %s", async (command, verdict) => {
  const found = await scratchServer({}, block(RULES)).check(command);
  expect(found.verdict).toBe(verdict);
  expect(found.lines.includes(2)).toBe(verdict !== "allow");
});

it.each([
  ["aws_db_instance.main", true, "deny"],
  ["aws_db_instance.main", false, "deny"],
  ["aws_vpc.main", true, "allow"],
  ["aws_vpc.main", false, "ask"],
])("a plan that destroys %s, whole: %s, gets %s", async (address, isWhole, verdict) => {
  const { root: cwd, constraints, facts } = scratchServer({}, block(RULES));
  const actions = [
    { verb: "Destroys", resource: "infrastructure", names: [address], harm: "data-loss" },
  ];
  const foreseen = [{ call: keyOfCall({ program: "tofu", args: ["apply"] }), actions, isWhole }];
  const policy = { constraints, ruleFiles: [] };
  const found = await checkCommand({ command: "tofu apply", cwd, policy, facts, foreseen });
  expect(found.verdict).toBe(verdict);
});

it("holds only in its environment", async () => {
  const environments = "- environment: prod\n  folders: prod\n- environment: dev\n  folders: dev";
  const files = { "prod/main.tf": { text: "" }, "dev/main.tf": { text: "" } };
  const rules = `- protect_resource: aws_vpc\n  in: prod\n- allow_run: tofu ...\n${environments}`;
  const { check } = scratchServer(files, block(rules));
  expect((await check("cd prod && tofu taint aws_vpc.a")).verdict).toBe("deny");
  expect((await check("tofu -chdir=prod apply")).reasons).toMatchObject([
    { code: "needs_preview" },
  ]);
  expect((await check("tofu -chdir=dev destroy")).verdict).toBe("allow");
});
