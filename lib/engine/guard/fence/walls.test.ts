import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { block, scratchServer } from "@/lib/testing/guard";
import { withoutRule } from "../same-rules";
import { fitToFence } from "./fit";
import { planWalls } from "./walls";

async function closed(
  statements,
  { files = {}, policy = {}, command = "./unknown", waive = -1 } = {},
) {
  const { root, facts, constraints: all, check } = scratchServer(files, block(...statements));
  const { constraints } =
    waive < 0 ? { constraints: all } : withoutRule({ constraints: all }, waive);
  const setting = {
    cwd: root,
    facts,
    policy: { constraints, ruleFiles: [join(root, "AGENTS.md")], ...policy },
  };
  const walls = await planWalls(setting, fitToFence(await check(command), false));
  return walls
    .filter(({ path }) => path.startsWith(`${root}/`) && !path.endsWith("AGENTS.md"))
    .map(({ path, access }) => `${access} ${relative(root, path)}`)
    .sort();
}

test.each([
  ["protect: var/db", ["read-only var/db", "writable var"]],
  ["protect: var/log", ["read-only var/db", "read-only var/log", "writable var"]],
  ["protect: tmp/o*", ["read-only tmp/one", "writable tmp"]],
  ['protect: "**/deep"', ["read-only var/cache/deep", "writable var", "writable var/cache"]],
  ["protect: not/there", []],
  ["deny: read home/", ["hidden home"]],
  ["keep: tmp\n  newer_than: 7d", []],
  ["deny: delete tmp/", []],
  ["deny: change tmp/\n  using: rm", []],
  [
    "deny: change var/cache\n  outside: var/cache/deep",
    ["read-only var/cache", "writable var", "writable var/cache/deep"],
  ],
])("%j", async (statement, expected) => {
  expect(await closed([statement])).toEqual(expected);
});

test("an exception to one rule opens nothing that another closes", async () => {
  expect(await closed(["deny: change tmp/\n  outside: tmp/one", "protect: tmp/one"])).toEqual([
    "read-only tmp",
  ]);
});

test("a waiver opens its own path and no other", async () => {
  expect(await closed(["protect: tmp", "protect: home"], { waive: 0 })).toEqual(["read-only home"]);
});

test("a rule for an environment holds on its hosts only", async () => {
  const rules = [
    "environment: prod\n  hosts: db-01",
    "environment: test\n  hosts: ci",
    "protect: tmp\n  in: prod",
  ];
  expect(await closed(rules, { policy: { hostNames: ["db-01"] } })).toEqual(["read-only tmp"]);
  expect(await closed(rules, { policy: { hostNames: ["ci"] } })).toEqual([]);
});

test("a ban on writing does not stop a deletion that the guard has read", async () => {
  expect(await closed(["deny: write tmp/"], { command: "rm tmp/one" })).toEqual([]);
  expect(await closed(["deny: write tmp/"], { command: "rm tmp/one; ./unknown" })).toEqual([
    "read-only tmp",
  ]);
});

test("a move that the guard has read stays a rename, with no mount in its way", async () => {
  expect(await closed(["protect: var/db"], { command: "mv var/cache tmp/" })).toEqual([
    "read-only var/db",
  ]);
});

test("a program that a rule file only describes is fenced like an unknown one", async () => {
  const { check } = scratchServer({}, block("tool: report\n  does: read"));
  expect(fitToFence(await check("report; ps"), false)).toMatchObject({
    isBlind: true,
    whyOutside: undefined,
  });
});

test("very many matches close their folder", async () => {
  const files = Object.fromEntries(Array.from({ length: 201 }, (_, it) => [`many/${it}.db`, {}]));
  expect(await closed(["protect: many/*.db"], { files })).toEqual(["read-only many"]);
});

test.each([
  ["rm tmp/one", undefined, []],
  ["ls -t tmp | xargs echo", undefined, []],
  ["ls -l tmp", "ls would show the wrong owners", []],
  ["find tmp ! -user root -delete", "find would show the wrong owners", []],
  ["sudo ./unknown", "sudo cannot raise privileges", []],
  ["apt-get install -y jq", "apt-get needs the machine", []],
  ["kill $(./find-it)", undefined, ["kill may fail"]],
  ["ls -l; ./unknown", undefined, ["ls will show other users as nobody"]],
  ["dd if=/dev/sda of=tmp/copy count=1", "dd needs the machine", []],
  ["date +%F", undefined, []],
  ["cd tmp && echo $((1 + 1)); a=1; [ -f one ] && printf x; ps", "ps would show", []],
  ["systemctl restart nginx", undefined, ["systemctl asks a service"]],
  ["docker compose up -d", undefined, ["docker asks a service"]],
  ["ssh web sudo mount -a", undefined, []],
])("the fit of %j", async (command, outside, cautions) => {
  const fit = fitToFence(await scratchServer().check(command), false);
  expect(fit.whyOutside).toEqual(outside && expect.stringContaining(outside));
  expect(fit.cautions).toEqual(cautions.map((it) => expect.stringContaining(it)));
});

test("root needs no way out for sudo, or to see owners", async () => {
  expect(fitToFence(await scratchServer().check("sudo ls -l"), true).whyOutside).toBeUndefined();
});
