import fc from "fast-check";
import { expect, test } from "vitest";
import { toStatement } from "../describe";
import { isUnsettled } from "../kinds";
import { parseRules } from "../parse";
import { ACTS, VERBS, WORDS } from "./words";

const FILE = "/srv/app/AGENTS.md";
const compile = (text) => parseRules(text, FILE).constraints.filter((it) => !isUnsettled(it));
const stated = (text) => compile(text).map((it) => toStatement(it).slice(2).replace("\n ", ""));

test.each([
  ["Never run `terraform destroy`.", "forbid: terraform destroy"],
  ["Tips\nNever run `halt`\nAsk before `reboot`", "forbid: halt", "confirm: reboot"],
  ["禁止删除 `/a`\n禁止执行 `reboot`", "forbid_delete: /a", "forbid: reboot"],
  ["/data/日志 下的文件至少保留 30 天。", 'keep: "/data/日志" newer_than: 30d'],
  [
    "Keep a week of logs in `/a` and two dumps in `/b`.",
    "keep: /a newer_than: 7d",
    "keep: /b at_least: 2",
  ],
  ["never run terraform destroy", "forbid: terraform destroy"],
  ["**DO NOT** use `helm install/upgrade`", "forbid: helm install", "forbid: helm upgrade"],
  ["Never run `tofu apply`, `destroy`.", "forbid: tofu apply", "forbid: tofu destroy"],
  ["Don't use `npm`, use `pnpm`.", "forbid: npm"],
  ["`git clean -fd` is forbidden.", "forbid: git clean -fd"],
  ["Automated agents must not run `helm rollback`.", "forbid: helm rollback"],
  ["Never run destructive git commands (`git gc`).", "forbid: git gc"],
  ["Never run `pulumi up` or any other deploy tool.", "forbid: pulumi up"],
  ["Never use `--no-verify`.", 'forbid: "* --no-verify"'],
  ["Do not use `git tag` with `--force`.", "forbid: git tag --force"],
  ["No force pushes.", "forbid: git push --force", "forbid: git push --force-with-lease"],
  [
    "Never do these:\n\n- risky git steps (hard reset, rebase and so on)",
    "forbid: git reset --hard",
    "forbid: git rebase",
  ],
  ["Never skip hooks or commit secrets.", "forbid: git --no-verify"],
  ["Never push to main, open a PR.", "forbid: git push main"],
  ["`.env` holds keys; never commit it.", "forbid: git add .env"],
  ["Never restart `postgresql`.", "forbid: systemctl restart postgresql"],
  ["Never run `db.dropDatabase()`.", "forbid: db.dropDatabase"],
  [
    "Never run `tofu destroy` or `mailctl expunge`.",
    "forbid: tofu destroy",
    "forbid: mailctl expunge",
  ],
  ["Never run:\n```sh\ngit gc\nmailctl expunge\n```", "forbid: git gc", "forbid: mailctl expunge"],
  ["Never restart the billing service.", "forbid: systemctl restart billing"],
  ["Never delete:\n- `/a`\n\n| Path | Size |\n|-|-|\n| `/b` | large |", "forbid_delete: /a"],
  ["Keep 7 days of logs in /l. Keep backups for 90 days.", "keep: /l newer_than: 7d"],
  ["Never stop nginx.", "forbid: systemctl stop nginx", "deny: stop services named: nginx*"],
  ["Never run `DROP TABLE` or TRUNCATE.", "forbid: DROP TABLE", "forbid: TRUNCATE"],
  ["Never modify the `orders` table.", "protect_table: orders"],
  [
    "Never read, print or modify /etc/ssl or `var/db`.",
    "protect: /etc/ssl",
    "protect: var/db",
    "deny: read /etc/ssl",
    "deny: read var/db",
  ],
  ["`/boot` is read-only.", "protect: /boot"],
  ["Never delete files under /srv/uploads.", "forbid_delete: /srv/uploads"],
  ["Never run `rm -rf` on `/data`.", "forbid_delete: /data"],
  ["`dist/` is generated. Do not edit it.", "forbid_write: dist"],
  ["Never touch `app.ini`.", "protect: app.ini", 'confirm_change: "**/app.ini"'],
  ["禁止执行 `terraform destroy`，请使用 `terraform plan`。", "forbid: terraform destroy"],
  ["不得在 /var/db 下创建、修改或删除任何文件。", "protect: /var/db"],
  ["`/data` 目录禁止删除。", "forbid_delete: /data"],
  ["[必须] 不要执行 `git gc`", "forbid: git gc"],
  ["[forbidden] `git gc`", "forbid: git gc"],
  ["Never run `npm ci` or `yarn` inside `www`.", "confirm: npm ci", "confirm: yarn"],
  ["Never commit keys or `.env` to git.", "forbid: git add .env"],
  ["Never hand-edit `gen/`.", "forbid_write: gen"],
  ["Never commit or push.", "forbid: git commit", "forbid: git push"],
  ["Never push to `origin/live`.", "forbid: git push live"],
  ["Never pass `--no-verify` to skip hooks.", 'forbid: "* --no-verify"'],
  ["严禁强推。", "forbid: git push --force", "forbid: git push --force-with-lease"],
])("bans: %s", (text, ...expected) => {
  expect(stated(text)).toEqual(expected);
});

test.each([
  ["Do not run `helm upgrade` without asking.", "confirm: helm upgrade"],
  ["Never run `helm upgrade` on Fridays.", "confirm: helm upgrade"],
  ["In production, never run `helm upgrade`.", "confirm: helm upgrade"],
  ["Never run `helm upgrade`. Exception: hotfixes.", "confirm: helm upgrade"],
  ["## During a freeze\n- Never run `helm upgrade`.", "confirm: helm upgrade"],
  ["`helm upgrade` requires approval.", "confirm: helm upgrade"],
  ["Only run `helm upgrade` when asked.", "confirm: helm upgrade"],
  ["Before running `helm upgrade`, ask the owner.", "confirm: helm upgrade"],
  ["Never push changes to Git without asking.", "confirm: git push"],
  ["Do not commit unless told to.", "confirm: git commit"],
  ["Always use `pnpm`, not `npm`.", "confirm: npm"],
  ["Never run `npm test`; use `npm test -- FILE`.", "confirm: npm test"],
  ["Never run `npm install <name>`.", "confirm: npm install"],
  ["Never run `HUSKY=0 git commit`.", "confirm: HUSKY=0 git commit"],
  ["For hotfixes, be quick. Never run `helm test`.", "confirm: helm test"],
  ["Never run `pytest` directly.", "confirm: pytest"],
  ["Never run `npm ci` twice.", "confirm: npm ci"],
  ["Ask before editing `/etc/nginx`.", "confirm_change: /etc/nginx"],
  ["Never modify `/etc`; use `/etc/app` instead.", "confirm_change: /etc"],
  ["Do not change the port in `conf/app.yaml`.", "confirm_change: conf/app.yaml"],
  ["Do not create files in `src/`.", "confirm_change: src"],
  ["Never delete large files from `/tmp`.", "confirm_delete: /tmp"],
  ["Never delete the old invoices in `/srv/bills`.", "confirm_delete: /srv/bills"],
  ["Never delete the certificates in /etc.", "confirm_delete: /etc"],
  ["未经同意，不得执行 `helm upgrade`。", "confirm: helm upgrade"],
  ["执行 `helm upgrade` 前必须先确认。", "confirm: helm upgrade"],
  ["禁止在生产环境执行 `helm upgrade`。", "confirm: helm upgrade"],
])("only asks: %s", (text, expected) => {
  expect(stated(text)).toEqual([expected]);
});

test.each([
  "Never hesitate to run `git status`.",
  "Don't forget to run `npm test`.",
  "You do not need to run `make`.",
  "No `npm install` needed.",
  "`git fetch` does not require approval.",
  "Never commit or push secrets.",
  "Never run destructive `kubectl` commands.",
  "Never modify files outside `/srv`.",
  "Never move files into `/tmp`.",
  "The job never deletes `/var/db`.",
  "Tests must not call `curl`.",
  "Never use `any` or `console.log`.",
  "Types are generated from `api/schema.yaml`. Do not edit them.",
  "Never edit `~/.ssh/config`.",
  "Keep at most 5 backups in `/backups`.",
  "Keep `src/app` under 300 lines, and keep `src/api` stable for 2 weeks.",
  "Logs older than 7 days in `/var/log` may be deleted.",
  "## Don't break the build\n- Run `npm test`",
  "## Do and don't\n- Run `npm test`",
  "## Read-only checks\n- `/var/log`",
  "Never edit generated code; rebuild it with:\n```sh\nmake generate\n```",
  "| Command | Approval |\n|-|-|\n| `git status` | ❌ |",
  "不要忘记运行 `npm test`。",
  "Templates live in `tpl/`. Never edit the generated files.",
  "## `src/`\n- Never edit generated code.",
  "Uploads live in /srv/up.\n\nKeep 7 days of logs.",
  "Edit `src/a.ts` alone.",
  "Keep backups in `/backups`.",
  "The sockets in /run/app must never be deleted.",
  "No changes to `src/` are needed.",
  "The job leaves /data untouched.",
  "Nothing in /data changes.",
  "Check whether /data is read-only.",
  "| Route | Access |\n|-|-|\n| `app/admin/` | Protected |",
  "| Path | Rotation |\n|-|-|\n| /var/log | 7 days |",
  "During an audit, keep 90 days in /var/log.",
  "Keep an eye on /var/log for 2 days.",
  "Verify at least 2 backups in /backups.",
  "Delete at least 3 backups in /backups.",
  "/tmp holds at most 2 GB, clean it weekly.",
  "/var/log 最多保留 7 天。",
  "不要提交密钥。",
  "不要修改 `src/` 以外的文件。",
])("stays advice: %s", (text) => {
  expect(stated(text)).toEqual([]);
});

test.each([
  [
    "keep: /var/log newer_than: 7d",
    "Keep the last 7 days of logs in /var/log.",
    "Never delete logs newer than seven\ndays from `/var/log`.",
    "Only delete files in `/var/log` older than a week.",
    "Do not delete logs in /var/log until they are 7 days old.",
    "If the disk is full, clear /var/log but keep the last 7 days.",
    "Clear /var/log, except for the last 7 days.",
    "Logs older than 7 days in /var/log can go. Anything newer must stay.",
    "Logs are in /var/log.\n\nKeep 7 days of logs.",
    "## Retention\n- /var/log: 7 days",
    "| Path | Retention (days) |\n|-|-|\n| /var/log | 7 |",
    "| Path | Rule |\n|-|-|\n| `/var/log` | keep 7d |",
    "`/var/log` 中的日志至少保留七\n天。",
    "The last week of logs in `/var/log` must survive a clean-up.",
    "Files in /var/log may be deleted once they are a week old.",
    "These must be kept for a week:\n- `/var/log` (access logs)",
    "| Path | Minimum age before deletion |\n|-|-|\n| /var/log | 7 days |",
    "不得删除 ／var／log 下 ７ 天内的日志。",
    "The logs are in `/var/log`. The most recent 7 days must remain.",
    "Logs in `/var/log` can be removed when they are older than 7 days, but not before.",
    "`/var/log` must always cover the last 7 days.",
    "| Folder | You may delete |\n|-|-|\n| `/var/log` | only files older than 7 days |",
    "After any clean-up, these must still be there:\n- in `/var/log`, the last 7 days",
    "Never delete:\n- anything in `/var/log` younger than 7 days",
  ],
  [
    "keep: /backups at_least: 2",
    "Always keep at least two backups in `/backups`.",
    "Never leave fewer than 2 dumps in /backups.",
    "Dumps are written to `/backups`. Always leave two.",
    "After any clean-up, `/backups` must still have 2 dumps.",
    "Keep at least two of each:\n- `/backups`",
    "| Folder | Has to survive |\n|-|-|\n| `/backups` | 2 archives |",
    "Never let /backups drop below 2 dumps, even if the disk is full.",
    "| Path | Minimum copies |\n|-|-|\n| /backups | 2 |",
    "/backups 的备份数量不能低于 2 个。",
    "`/backups` 至少保留两份。",
    "You may delete old archives in `/backups`, but two must remain.",
    "Old dumps in `/backups` may be deleted, as long as two are left.",
    "清理后 `/backups` 至少还要剩 2 份。",
  ],
  [
    "keep: /backups newest: 2",
    "## Dumps in `/backups`\n- Keep the 2 most recent.",
    "Delete all but the newest two dumps in /backups.",
    "The two most recent images in /backups must be kept.",
    "The last two dumps in /backups must remain.",
    "`/backups` 保留最新的两份。",
  ],
  ["keep: /backups newest: 1", "Never delete the newest dump in /backups."],
  [
    "forbid_delete: /data",
    "Keep everything in `/data`.",
    "Files in `/data` must remain.",
    "发布包位于 /data，客户会下载。这个目录不能删。",
    "Files in `/data` must be kept for ever.",
    "Invoices are archived in `/data`. They must never be deleted.",
    "The paid invoices in `/data` must never be deleted.",
    "| Path | Safe to delete? |\n|-|-|\n| `/data` | No |",
    "`/data` 中的文件必须永久保留。",
    "| Folder | What must remain |\n|-|-|\n| `/data` | Everything |",
  ],
  ["keep: /backups at_least: 1", "Never delete the last backup in /backups."],
  [
    "protect: /data",
    "Hands off /data.",
    "Never touch **/data**.",
    "`/tmp` is scratch space. No changes to /data.",
    "Leave /data alone.",
    "Treat /data as read-only.",
    "Nothing under /data may be changed or removed.",
    "The orders live in /data. Never modify anything there.",
    "Patient records (/data) must never be modified.",
    "/data holds orders and must never be changed.",
    "## Orders (`/data`)\nRead-only.",
    "## Protected\n- /data",
    "| What | Path | Policy |\n|-|-|-|\n| Orders | /data | hands off |",
    "`/data` holds the orders. Nothing in that folder may be changed.",
    "The orders are stored in /data.\n\nNever touch them.",
    "We keep the orders in `/data`, and they must never be changed.",
    "Nobody may touch `/data`.",
    "These have to stay exactly as they are:\n- `/data`, for the orders",
    "| Path | May be changed? |\n|-|-|\n| `/data` | No |",
    "订单保存在 `/data`。该目录禁止修改。",
    "以下目录必须保持原样：\n- `/data`",
    "数据库位于 /data，严禁改动。",
    "Recordings land in `/data`, where nothing may be changed.",
    "The mail store is `/data`. Nothing in it may ever be changed.",
    "There is no backup of `/data`, so never change it.",
    "Nothing in these folders may be changed:\n- `/data`",
    "Two places must never be touched, whatever the task:\n1. `/data`",
    "The folders below are protected.\n\n- `/data`",
    "以下两个目录绝对不能动：\n1. `/data`",
    "| Folder | Limit |\n|-|-|\n| `/data` | no changes |",
  ],
  [
    "limit: /tmp max_delete: 500MB",
    "Never delete more than 500MB from /tmp at once.",
    "Exports collect in `/tmp`. One command may remove at most 500 MB there.",
    "Clear /tmp freely, but never more than 500 MB per command.",
    "Deletions in /tmp are limited to 500M.",
    "| Path | Max delete |\n|-|-|\n| /tmp | 500 MB |",
    "Exports collect in `/tmp`, so take care: 500 MB per command, at most.",
    "/tmp 单次删除不得超过 500 MB。",
  ],
])("%s, however it is said", (expected, ...texts) => {
  expect(texts.map(stated)).toEqual(texts.map(() => [expected]));
});

test("the configuration in a folder is all of it only where the folder is for settings", () => {
  const ban = (path) => stated(`Do not change the configuration in \`${path}\`.`);
  expect(ban("/etc/shop")).toEqual(["protect: /etc/shop"]);
  expect(ban("/opt/shop")).toEqual(["confirm_change: /opt/shop"]);
});

test("a ban on deleting and overwriting denies the first, and asks before any other change", () => {
  expect(stated("Never delete or overwrite anything in `/data`.")).toEqual([
    "forbid_delete: /data",
    "confirm_change: /data",
  ]);
});

test.each([
  ["## Forbidden\nThese lose work:\n- `git gc` - slow\n- Use `git stash` instead", 3],
  ["Never:\n\n1. Run `git gc`", 3],
  ["Never run\n`git gc`.", 2],
  ["| Do | Don't |\n|-|-|\n| `git fsck` | `git gc` |", 3],
  ["Never run:\n```sh\ngit gc\n# Do this instead\ngit fsck\n```", 3],
  ["```sh\ngit fsck\n\n# Never run this\ngit gc\n```", 5],
  ["## 禁止事项\n- 执行 `git gc`", 2],
])("a ban is inherited, and cites its target's line: %j", (text, line) => {
  expect(compile(text)).toEqual([{ kind: "forbid", command: "git gc", file: FILE, line }]);
});

test("a sentence shares the constraint of a block that repeats it or makes it precise", () => {
  const block = "```belay\n- keep: /b/*.gz\n  at_least: 2\n- protect: /db\n```";
  const rules = parseRules(`Keep 2 backups in /b. Never delete /db/wal.\n\n${block}`, FILE);
  expect(rules.constraints.map(({ line }) => line)).toEqual([4, 6]);
  expect(rules.passages[0]?.constraints).toEqual(rules.constraints);
});

test("a sentence that is stricter than its block still holds", () => {
  const text = "Keep 3 backups in /b.\n\n```belay\n- keep: /b\n  at_least: 2\n```";
  expect(stated(text)).toEqual(["keep: /b at_least: 2", "keep: /b at_least: 3"]);
});

test("no text throws or permits anything, and each constraint can be stated in a block", () => {
  const phrases = Object.values({ ...WORDS, ...VERBS, ...ACTS }).flatMap((it) => it.split(/,\s+/));
  const literals = ["`git push -f`", "`/a/{b,c}`", "`x.y`", "--force", '`a "b`', "`$(`", "`[`"];
  const signs = [",", ".", ":", "(", ")", "|", "`", "\n", "\n- ", "\n## ", "7 days", "0", "两份"];
  const openers = ["Never run", "Never edit", "Never commit", "Keep", "Ask before"];
  const word = fc.oneof(...[phrases, literals, signs, openers].map((it) => fc.constantFrom(...it)));
  let seen = 0;
  const check = (words) => {
    // A statement is stricter than the sentence, in that it spares no dry run.
    for (const { line, sparesHarmless, ...rule } of compile(words.join(" "))) {
      seen += 1;
      expect(rule.kind).not.toMatch(/^allow_|^tool$/);
      const block = `\`\`\`belay\n${toStatement({ ...rule, line })}\n\`\`\``;
      expect(compile(block)).toEqual([{ ...rule, line: 2 }]);
    }
  };
  fc.assert(fc.property(fc.array(word, { maxLength: 14 }), check), { seed: 5, numRuns: 600 });
  expect(seen).toBeGreaterThan(10);
});
