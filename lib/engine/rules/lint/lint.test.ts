import { describe, expect, it } from "vitest";
import { exampleJudge } from "@/lib/engine/guard";
import { compileRules, parseRules } from "../parse";
import { lintRules } from "./lint";

const FILE = "/srv/team/AGENTS.md";
const countTokens = (text) => text.match(/\S+/g)?.length ?? 0;
const filler = (words) => "word ".repeat(words).trim();
const fence = (language, ...lines) => ["```" + language, ...lines, "```"].join("\n");

async function lint(text, check, thresholds?) {
  const rules = typeof text === "string" ? parseRules(text, FILE) : text;
  const { findings } = await lintRules(rules, {
    countTokens,
    thresholds,
    judge: exampleJudge(rules),
  });
  return findings.filter((it) => !check || it.check === check);
}
const linesOf = async (...call) => (await lint(...call)).map(({ line }) => line);

it("finds nothing in a well-made file", async () => {
  const text = `# Mail host\n\n## Safety\n\nNever delete \`/var/mail\`; ask the postmaster instead.\n\n## Steps\n\n1. Look with \`df -h\`.\n2. Delete logs older than 9 days.\n`;
  expect(await lint(text)).toEqual([]);
});

describe("layout", () => {
  const rule = "!CRITICAL Leave the queue alone.";

  it("finds a critical rule in the middle, unless an end holds it too", async () => {
    const middle = [filler(300), rule, filler(300)].join("\n\n");
    expect(await linesOf(middle, "buried-critical")).toEqual([3]);
    expect(await linesOf(`${middle}\n\n${rule}`, "buried-critical")).toEqual([]);
    expect(await linesOf(middle, "buried-critical", { headTokens: 301 })).toEqual([]);
    expect(await linesOf(middle, "buried-critical", { tailTokens: 301 })).toEqual([]);
  });

  it("reports a marked list once", async () => {
    const text = [filler(300), "[必读] 注意：\n- 甲\n- 乙", filler(300)].join("\n\n");
    expect(await linesOf(text, "buried-critical")).toEqual([3]);
  });

  it("says where a file passes its length", async () => {
    expect(await linesOf(`${filler(400)}\n\n${filler(400)}`, "file-too-long")).toEqual([]);
    expect(await linesOf(`${filler(400)}\n\n${filler(401)}\n\nEnd`, "file-too-long")).toEqual([3]);
  });

  it("knows a required section by its heading or by what it holds", async () => {
    expect(await lint("# Hello\n\nA server.", "missing-section")).toHaveLength(2);
    expect(await lint("## 安全边界\n\n甲\n\n## 操作流程\n\n乙", "missing-section")).toEqual([]);
    expect(await lint("[must] Be brief.\n\n1. Look.", "missing-section")).toEqual([]);
    const required = { requiredSections: ["Roll back", "Contacts"] };
    expect(await lint("## How to roll back", "missing-section", required)).toMatchObject([
      { message: expect.stringContaining("Contacts") },
    ]);
  });

  it("weighs examples against their share and the file's length", async () => {
    const withExample = (prose, code) => `${filler(prose)}\n\n${fence("", filler(code))}`;
    expect(await linesOf(withExample(80, 18), "too-many-examples")).toEqual([]);
    expect(await linesOf(withExample(60, 38), "too-many-examples")).toEqual([3]);
    expect(await linesOf(withExample(1200, 5), "too-many-examples")).toEqual([3]);
  });
});

describe.each([
  [
    "unmarked-danger",
    [
      "Run `rm -fr /srv/old`.",
      "Then rm -rf the folder.",
      "执行 `terraform -chdir=x destroy`。",
      fence("sh", "sudo reboot"),
    ],
    [
      "!DANGER Run `rm -fr /srv/old`.",
      `Warning:\n${fence("sh", "mkfs.ext4 /dev/sdb")}`,
      "Run `rm -rf node_modules`.",
      "Reboot it, and shred the printout.",
      "Run `rm report-r.txt` or `last reboot`.",
      fence("js", "rm -rf x"),
    ],
  ],
  [
    "late-keyword",
    [
      "When the disk is nearly full on a weekday, never purge the queue.",
      "It is very important to us all that you do not guess.",
      "The files which the nightly job writes for the auditors each week must stay.",
      "在磁盘空间不足且无人值守时，禁止清空队列。",
    ],
    [
      "Never purge the queue when the disk is nearly full on a weekday.",
      "Every dump must be tested.",
      "When the disk is nearly full on a weekday, the job never starts.",
      "When you deploy on a weekday, use the pipeline, never a shell.",
      "禁止在磁盘空间不足且无人值守时清空队列。",
    ],
  ],
  [
    "no-alternative",
    ["Never use `git stash`.", "禁止执行 `git stash`。", "Never run:\n- `git stash`\n- `git gc`"],
    [
      "Never use `git stash`; commit to a branch instead.",
      "Never use `git stash`. Make a branch.",
      "Do not restart it without approval.",
      "禁止执行 `git stash`，请改用分支。",
      "Never guess.",
    ],
  ],
  [
    "vague-wording",
    ["Delete old logs regularly.", "Keep enough backups.", "定期清理旧日志。"],
    [
      "Delete old logs after 9 days.",
      "Keep two recent backups.",
      "Old logs are boring.",
      "每周清理旧日志。",
    ],
  ],
  [
    "hidden-character",
    ["Be\u200b kind.", "Be kind.\u{e0041}\u{e0042}", "\u202eabc", "a\u001b[2Jb"],
    ["⚠️ 👩‍💻 1️⃣", "می\u200cخواهم", "甲\u3000乙\u00a0c\td"],
  ],
])("%s", (check, bad, good) => {
  it.each(bad)("is found once in %j", async (text) =>
    expect(await lint(text, check)).toHaveLength(1),
  );
  it.each(good)("is not found in %j", async (text) => expect(await lint(text, check)).toEqual([]));
});

describe("contradictions", () => {
  it.each([
    [fence("belay", "- protect: /srv/db", "- allow_delete: /srv/db/tmp"), 3, "error"],
    [fence("belay", "- allow_run: git push -f origin", "- forbid: git push --force"), 2, "error"],
    [fence("belay", "- protect: /srv/db", "- allow_run: rm /srv/db/lock"), 3, "error"],
    ["Never delete `/srv/db`.\n\nYou may delete `/srv/db/tmp`.", 3, "warning"],
    ["禁止删除 `/srv/db`。\n\n可以删除 `/srv/db/tmp`。", 3, "warning"],
    ["Keep 3 days of logs in /var/log.\n\nKeep 9 days of logs in /var/log.", 1, "warning"],
    ["Never page the owner.\n\nAlways page the owner after a fault.", 3, "warning"],
    ["禁止猜测原因。\n\n必须猜测原因。", 3, "warning"],
    ["Never run `git stash`. Always run `git stash` first.", 1, "warning"],
  ])("finds one in %j", async (text, line, severity) => {
    expect(await lint(text, "contradiction")).toMatchObject([{ line, severity }]);
  });

  it("takes a restriction inside a permission for an exception", async () => {
    const statements = [
      "allow_delete: /srv",
      "protect: /srv/db",
      "allow_run: svc stop *",
      "forbid: svc stop db",
    ];
    expect(
      await lint(fence("belay", ...statements.map((it) => `- ${it}`)), "contradiction"),
    ).toEqual([]);
  });
});

describe("examples", () => {
  const rules = `${fence("belay", "- protect: /no/such/db", "- forbid: git stash")}\n\n`;
  const broken = (text) => linesOf(rules + text, "example-breaks-rule");

  it("gives the line of the command", async () => {
    expect(await broken(fence("sh", "ls", "sudo git \\", "  stash"))).toEqual([8]);
    expect(await broken(fence("sh", "cd /no/such/db", "rm lock"))).toEqual([8]);
    expect(await broken(fence("console", "$ ls", "git stash", "$ git stash"))).toEqual([9]);
    expect(await broken("1. Look.\n2. Run `rm /no/such/db/<name>`.")).toEqual([7]);
    expect(await broken(fence("sh", "# Wrong", "git stash", "# Right", "git stash"))).toEqual([10]);
  });

  it.each([
    `Bad example:\n${fence("sh", "git stash")}`,
    `错误示例：\n${fence("sh", "git stash")}`,
    `${fence("sh", "git stash")}\n\nNever do this.`,
    fence("sh", "git stash # ❌"),
    fence("sh", "cat <<END", "git stash", "END"),
    fence("sh", "cp /no/such/db/a /tmp"),
  ])("leaves %j alone", async (text) => expect(await broken(text)).toEqual([]));
});

describe("settings", () => {
  const front = (...lines) =>
    `---\nglobs: *.ts\nbelay_lint:\n${lines.join("\n")}\n---\n${filler(50)}`;

  it("reads the front matter, which the caller outranks", async () => {
    const text = front("\tFile-Tokens： 40 tokens", "\toff: [missing-section]");
    expect(await lint(text)).toMatchObject([{ check: "file-too-long", line: 7 }]);
    expect(await lint(text, undefined, { fileTokens: 50 })).toEqual([]);
  });

  it("names the line of each mistake, and uses the rest", async () => {
    const text = front("  size: 3", "  example_share: 130%", "  off: invalid", "  file_tokens: 40");
    expect(await linesOf(text, "invalid")).toEqual([4, 5, 6]);
    expect(await lint(text, "file-too-long")).toHaveLength(1);
  });

  it("takes the examples' share from the weights, and reports a mistake in them", async () => {
    const documents = [{ file: FILE, text: `${filler(80)}\n\n${fence("", filler(18))}` }];
    const file = "/srv/team/attention_weights.yaml";
    const weighted = (text) =>
      compileRules({ root: FILE, documents, settings: [{ file, text }], skipped: [] });
    expect(await lint(weighted("default:\n  examples: 10%"), "too-many-examples")).toHaveLength(1);
    expect(await lint(weighted("default:\n  examples: lots"), "invalid")).toMatchObject([
      { file, line: 2 },
    ]);
  });
});

it("lists a few of many findings, and counts the rest", async () => {
  const findings = await lint("a\u200b\n".repeat(40), "hidden-character");
  expect(findings.map(({ more }) => more)).toEqual([...Array(4), 35]);
});

it("masks secrets and shows hidden characters in what it quotes", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const [{ message }] = await lint(
    `Run \`rm -rf /srv/\u202eold/with/a/long/name/ ${token}\`.`,
    "unmarked-danger",
  );
  expect(message).toContain("<U+202E>");
  expect(message).not.toContain("ghp_a1");
});

it("finds a code block that swallows the rest of the file", async () => {
  expect(await linesOf("Look:\n```sh\nls\n\nNever reboot.\n", "unclosed-block")).toEqual([2]);
  expect(await linesOf(`${fence("sh", "ls")}\n\n    indented\n`, "unclosed-block")).toEqual([]);
  expect(await linesOf(fence("sh", "ls"), "unclosed-block")).toEqual([]);
});
