import { expect, it } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { governing } from "./governing";
import { exampleJudge } from "./judge-example";

const rules = parseRules(
  `\`\`\`belay
- allow_delete: data
- protect: data/db
- keep: /no/logs
  newer_than: 7d
- forbid: git push --force
- protect_service: ledger
- allow_run: systemctl restart *
- forbid_delete: /no/archive
\`\`\`

Always tell the owner about \`data/db/schema.sql\`.
`,
  "/no/team/AGENTS.md",
);

async function ask(query, options?) {
  return (await governing(rules, query, options)).map(
    ({ line, relation, enforced, overriddenBy, exceptionTo }) =>
      [
        line,
        relation,
        !enforced && "advice",
        overriddenBy && `overridden by ${overriddenBy.line}`,
        exceptionTo && `excepts ${exceptionTo.line}`,
      ]
        .filter(Boolean)
        .join(" "),
  );
}

it.each([
  ["data/db/my file", ["2 inside overridden by 3", "3 inside excepts 2"]],
  ["/no/team/data/", ["2 names", "3 contains excepts 2", "12 contains advice"]],
  ["data/dbx", ["2 inside"]],
  ["ledger", ["7 names"]],
  ["git", ["6 names"]],
  ["sudo git -C /x push -f", ["6 names"]],
  ["git push", []],
  ["systemctl restart ledger", ["7 names", "8 names overridden by 7"]],
  ["cd /no/logs && rm a.log", ["4 inside"]],
  ["mytool --wipe /no/logs", ["4 names"]],
  ["cat /no/logs/a.log", []],
  ["echo 'unclosed", []],
  [" ", []],
])("answers for %j", async (query, expected) => expect(await ask(query)).toEqual(expected));

it("starts relative paths from the working folder, and says why a rule applies", async () => {
  expect(await governing(rules, "../logs/a", { cwd: "/no/team" })).toMatchObject([
    { text: expect.stringContaining("7 days"), why: "/no/logs/a is inside /no/logs." },
  ]);
  expect(await ask("logs", { cwd: "/no" })).toEqual(["4 names"]);
});

it("refuses an endless query", async () => {
  await expect(ask("a".repeat(5000))).rejects.toThrow(/at most 4,000/);
});

it.each([
  ["echo x > data/db/new", [3]],
  ["find data/db -name '*.tmp' -delete", [3]],
  ["ls data/db/* | xargs rm", [3]],
  ["rm -rf /no", [3, 4, 9]],
  ["rm /no/logs/*", [4]],
  ["mv /no/archive/a /tmp", [9]],
  ["find /no/logs -mtime +7 -delete", []],
  ["find /no/logs -type f -delete", [4]],
  ["ls -t /no/logs/* | tail -n +9 | xargs rm", []],
  ['rm -r "$BUILD"/', []],
  ["rm /no/logs/old.gz", []],
  ["cp a /no/archive/", []],
  ["tar czf /tmp/a.tgz data/db", []],
])("judges %j without the files being there", async (command, lines) => {
  expect(await exampleJudge(rules)(command)).toMatchObject(
    lines.map((line) => ({ line, verdict: "deny" })),
  );
});
