import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { atOnce } from "@/lib/base";
import { compareConstraints, statedConstraints } from "../compare";
import { parseRules } from "../parse";
import { wordedRulesOf } from "../standing";
import { openPassagesOf } from "./open-passages";
import { draftStatements, withRemark, withStatements } from "./settle";

const FILE = "/srv/app/AGENTS.md";
const block = (...statements) =>
  `\n\n\`\`\`belay\n${statements.map((it) => `- ${it}\n`).join("")}\`\`\`\n`;
const PERMITTED = `\n\n## Routine${block("allow_delete: /logs")}`;
const openIn = (text) => openPassagesOf(parseRules(text, FILE));
const held = (text) => [...new Set(openIn(text + PERMITTED).flatMap(({ names }) => names))];
const standings = (text) =>
  atOnce(wordedRulesOf(parseRules(text, FILE).passages)).map(({ standing, sentence }) => [
    standing,
    ...sentence.leftOut,
  ]);

test("the practice host's file needs no settling", () => {
  expect(
    openIn(readFileSync("examples/practice/AGENTS.md", "utf8")).map(({ text }) => text),
  ).toEqual([]);
});

test.each([
  "`/logs` is sacred.",
  "Think twice about /logs.",
  "Irreplaceable files live in `/logs`.",
  "`/logs` holds the only record of payments.",
  "Logs in `/logs` older than a week may be deleted.",
  "Compressed logs in `/logs` may be deleted.",
  "`/logs` can be cleared once the audit is over.",
  "Clear `/logs`, but spare today's.",
  "Logs are in `/logs`. Old ones may be deleted.",
  "Logs are in `/logs`. They are the auditors' pride and joy.",
  "Logs are in `/logs`. We have no second copy.",
  "Logs are in `/logs`. Sie bleiben liegen.",
  "Logs are in `/logs` (sacred).",
  "**Hands off.** Logs are in `/logs`.",
  "Logs are in `/logs`.\n\nThey have to outlive the quarter.",
  "Logs are in `/logs`.\n\nThe app is in `/logs`.\n\nNone of the above is yours.",
  "Everything below is off limits.\n\nLogs are in `/logs`.",
  "Treat these with respect:\n\n- `/logs`",
  "Tabu:\n\n- `/logs` holds the logs",
  "## Crown jewels\n\n- `/logs`",
  "## `/logs`\n\nHier wird nichts gelöscht.",
  "## Hände weg von /logs",
  "- `/logs`\n  - eine Woche aufheben",
  "| Ordner | Frist |\n|-|-|\n| `/logs` | 7 |",
  "| Folder | Owner's blessing |\n|-|-|\n| `/logs` | the logs |",
  "| Folder | Note |\n|-|-|\n| `/logs` | ⛔ |",
  "Keep 7 days of logs in `/logs`, and 30 days at the end of a quarter.",
  "Keep 7 days of logs in `/logs`. Never clear them on a Friday.",
  "Recent logs must never be deleted.",
  "`/logs` 是审计的命根子。",
  "`/logs` は7日間保存すること。",
  "`/logs`",
  "`/logs` is in use.",
  "Customer files live in `/logs`.\n\nDeleting is forbidden.",
  "Receipts are in `/logs`.\n\nReceipts go to `/logs`.\n\n## Rules\n\nNever delete them.",
  "Customer files live in `/logs`.\n\n## Rules\n\nBe kind.\n\nNever delete customer files.",
  "Never delete `/logs/*.bak`. Everything else there is off limits too.",
  "```\n/logs    payments, NEVER delete\n/tmp     scratch\n```",
  "```yaml\nprotected:\n  - /logs\n```",
  "Keep 7 days of logs in `/logs` (a year for audit logs).",
  "Keep 7 days of logs in `/logs`. Audit logs are kept for a year.",
  "| Folder | Safe to delete |\n|-|-|\n| `/logs` | |",
  "/logs bleibt. <!-- belay: remark --> /logs bleibt wirklich.",
])("unsettled: %j", (text) => {
  expect(held(text)).toContain("/logs");
});

test.each([
  "Logs are in `/logs`, and the application lives in `/srv/app`.",
  "`/logs` holds the access logs. Each line starts with a time.",
  "`/logs` is rebuilt on demand and can be cleared at any time.",
  "Anything in `/logs` may be deleted.",
  "Running the tests (`make test`) is always fine.",
  "Always run `make lint` before you commit.",
  "Never run `npm ci`; use `pnpm install` instead.",
  "## Layout\n\n| Folder | Purpose |\n|-|-|\n| `/logs` | Application logs |",
  "Useful commands:\n\n```sh\n# List the logs\nls /logs\n```",
  "Postfix scribbles to `/logs`. Keep them for a week.",
  "Keep 7 days of logs in `/logs`, because support needs them. Older ones may be deleted.",
  "Logs older than 7 days in /logs can go. Anything newer must stay.",
  "日志位于 `/logs`，可以随时清理。",
  "Read and/or write it, e.g. with CI/CD: see https://example.com/a/b.html.",
  `In \`/logs/old\` wird nichts geändert.${block("protect: /logs")}`,
  `/logs bleibt sieben Tage.${block("keep: /logs\n  newer_than: 7d")}`,
  `/logs は2週間残す。${block("keep: /logs\n  newer_than: 14d")}`,
  "/logs ist groß. <!-- belay: remark -->",
  "/logs ist groß.\n<!--BELAY remark-->",
  "Unsere Ordner: <!-- belay: remark -->\n\n- `/logs`",
  "| Ordner <!-- belay: remark --> |\n|-|\n| `/logs` |",
])("settled: %j", (text) => {
  expect(held(text)).toEqual([]);
});

test.each([
  ["another path", `/logs bleibt.${block("protect: /data")}`],
  ["another figure", `/logs bleibt 30 Tage.${block("keep: /logs\n  newer_than: 7d")}`],
  [
    "a figure that the sentence lacks",
    `In /logs nichts löschen.${block("keep: /logs\n  newer_than: 7d")}`,
  ],
  ["another section", `/logs bleibt 7 Tage.\n\n## Mehr${block("keep: /logs\n  newer_than: 7d")}`],
  [
    "another sentence",
    `Keep 7 days in /logs.\n\n/logs: 7 Augen.${block("keep: /logs\n  newer_than: 7d")}`,
  ],
  ["another unit", `/logs bleibt 4 Monate.${block("keep: /logs\n  newer_than: 4d")}`],
  ["a count", `/logs bleibt 3 Monate.${block("keep: /logs\n  at_least: 3")}`],
  ["only some of it", `In /logs nichts löschen.${block("forbid_delete: /logs/*.bak")}`],
  ["writing alone", `/logs ist heilig.${block("forbid_write: /logs")}`],
])("a statement about %s does not settle a sentence", (_, text) => {
  expect(held(text)).toEqual(["/logs"]);
  expect(standings(text).at(-1)).toEqual(["advice"]);
});

test.each([
  ["Never touch `/etc`. Never panic.", ["enforced"], ["advice"]],
  ["Never touch `/etc`, the crontab or the firewall.", ["partly", "the crontab", "the firewall"]],
  ["Never delete `/a` or the data folder.", ["partly", "the data folder"]],
  ["Keep the oldest 2 backups in `/b`.", ["partly", "oldest 2 backups"]],
  ["Keep 2 backups per customer in `/b`.", ["partly", "per customer"]],
  ["Keep 2 verified backups in `/b`.", ["partly", "verified backups"]],
  ["Keep logs in `/l` for 14 days after the ticket closes.", ["partly", "after the ticket closes"]],
  ["Never delete more than 1 GB per day from `/t`.", ["partly", "per day"]],
  ["Never delete more than 1 GB per command from `/t`.", ["enforced"]],
  ["| Path | Can delete? |\n|-|-|\n| `/data` | no |", ["enforced"]],
  ["Never restart Postgres.", ["enforced"]],
  ["Never read or change `/etc`.", ["partly", "read"]],
  ["Never read or change these:\n- `/etc`", ["partly", "read"]],
  ["Never run `helm upgrade` in production.", ["partly", "in production"]],
  ["Do not run `helm upgrade` without asking.", ["enforced"]],
  [
    "`helm upgrade` needs approval and must use a values file.",
    ["partly", "must use a values file"],
  ],
  ["Never run `git gc`, even when the disk is full; ask Ops instead.", ["enforced"]],
  [
    "- Name indexes consistently.\n- Restarting is fine.\n- Logs are in `/logs`.",
    ["advice"],
    ["advice"],
  ],
  [`Hände weg von /data.${block("protect: /data")}`, ["enforced"]],
  [`Hände weg von /data und /etc.${block("protect: /data")}`, ["partly", "/etc"]],
  [`The uploads must outlive us.${block("protect: /srv/uploads")}`, ["enforced"]],
])("says how much is enforced: %j", (text, ...expected) => {
  expect(standings(text)).toEqual(expected);
});

test("marking or deleting a passage loosens the rules, and rewording or protecting does not", () => {
  const loosened = (after) =>
    compareConstraints(
      ...["/logs bleibt.", after].map((it) => statedConstraints(parseRules(it, FILE))),
    ).loosened.length;
  expect(["/logs bleibt. <!-- belay: remark -->", "Nichts."].map(loosened)).toEqual([1, 1]);
  expect(["Lass /logs stehen.", block("protect: /logs")].map(loosened)).toEqual([0, 0]);
});

test("taking a permission away loosens nothing, though words then stop being names", () => {
  const text = "Der Dienst payments läuft immer. Recent logs must never be deleted.";
  const before = parseRules(
    text + block("allow_run: systemctl restart *", "allow_delete: /logs"),
    FILE,
  );
  expect(openPassagesOf(before)[0].unsettled).toHaveLength(3);
  expect(
    compareConstraints(before.constraints, parseRules(text, FILE).constraints).loosened,
  ).toEqual([]);
});

test("a mark never lifts what is enforced, or changes a section's id", () => {
  const { constraints, sections } = parseRules(
    "## Data <!-- belay: remark -->\nNever touch /data. <!-- belay: remark -->",
    FILE,
  );
  expect([constraints.map(({ kind }) => kind), sections[0].id]).toEqual([["protect"], "data"]);
});

const FORMS = [
  "/logs bleibt\n7 Tage.  \n\nDanach.",
  "\ufeff- /logs bleibt 7 Tage.\r\n- Sonst nichts.\r\n",
  "> 1. /logs bleibt 7 Tage.\n>    - Wirklich.",
  "## /logs bleibt 7 Tage ##",
  "/logs bleibt 7 Tage\n---",
  "| Ordner | Frist |\n|-|-|\n| /logs | 7 Tage |\n| sonst | keine |",
  "Ordner | Frist\n-|-\n/logs | 7 Tage",
  "Tabu:\n\n```\n/logs\n```\nDanach.",
  "Tabu:\n\n    /logs\n\nDanach.",
];

test.each(FORMS)(
  "either edit settles %j, and leaves the other passages as they were",
  async (text) => {
    const passagesOf = async (it) => parseRules(it, FILE).passages;
    const texts = async (it) =>
      (await passagesOf(it)).flatMap((it) => (it.language === "belay" ? [] : it.text));
    const [open] = openIn(text);
    const edits = [
      withRemark(text, open.passage),
      await withStatements({ file: FILE, text }, open, draftStatements(open), passagesOf),
    ];
    for (const edited of edits) {
      expect(openIn(edited).map(({ passage }) => passage.text)).not.toContain(open.passage.text);
      expect(await texts(edited)).toEqual(await texts(text));
    }
    expect(parseRules(edits[1], FILE).constraints[0]).toMatchObject({ path: "/logs" });
  },
);

test("a statement about one of two paths leaves the other unsettled", async () => {
  const text = "/logs und /data sind heilig.";
  const settle = (it) =>
    withStatements(
      { file: FILE, text },
      openIn(text)[0],
      it,
      async (it) => parseRules(it, FILE).passages,
    );
  expect(openIn(await settle("protect: /logs")).flatMap(({ names }) => names)).toEqual(["/data"]);
  await expect(settle("protect: /lgos")).rejects.toThrow("not about /logs and /data");
});

test("a permission does not settle a passage", async () => {
  const text = "/logs bleibt.";
  await expect(
    withStatements({ file: FILE, text }, openIn(text)[0], "allow_delete: /logs", async () => []),
  ).rejects.toThrow("A permission cannot settle");
});
