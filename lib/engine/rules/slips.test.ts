import { expect, test } from "vitest";
import { compileRules, parseRules } from "./parse";

const fenced = (body: string): string => `# Rules\n\`\`\`belay\n- ${body}\n\`\`\`\n`;
const block = (body: string) => parseRules(fenced(body), "/ops/AGENTS.md").constraints;

const BAD_PATHS = [
  ...["db (live database)", "db(live)", "db - live", "db — live", "db—live", "db -> /", "db live"],
  ...[
    "db logs",
    "db and logs",
    "db,logs",
    "db;logs",
    "db&logs",
    "db|logs",
    "db, logs",
    "db // live",
  ],
  ...["db;", "db!", "db)", "db/*.", "db...", "db…", "db#live", "<db>", "db'", "db`", "a/{db}"],
  ...["数据（生产）", "数据。", "数据、日志", "données.", "„db“", "“db”, “logs”", "“db” (live)"],
  ...["var\\db", "live\u2011db", "db ⚠️", "d\u0430ta", "db\u200e", "d\u00adb", '"db\u2060"'],
];

test.each([
  "protect: %",
  "forbid_delete: %",
  "forbid_write: %",
  "confirm_delete: %",
  "confirm_change: %",
  "keep: %\n  at_least: 2",
  "limit: %\n  max_delete: 1GB",
  "only_change: %\n  while_active: nginx",
])("%j refuses a path with a remark, a second name or a stray character", (statement) => {
  for (const path of BAD_PATHS) {
    expect(() => block(statement.replace("%", path)), path).toThrow(/AGENTS.md, line 3: /);
  }
});

test.each([
  "protect: s3://shop-backups",
  "protect: db1:/var/db",
  "protect: >\n    db (live)",
  "keep: s3:host/backups (offsite)\n  at_least: 2",
  "protect_service: postgresql;",
  "protect_service: postgresql(live)",
  "protect_namespace: prod|staging",
  "protect_table: 订单、用户",
  "protect_bucket: s3://backups!",
  "protect_database: shop\u200f",
  "forbid: reboot; halt",
  "forbid: reboot,halt",
  "forbid: reboot or halt",
  "forbid: reboot / halt",
  "forbid: reboot!",
  "forbid: terraform destroy?",
  "forbid: terraform destroy - too dangerous",
  "forbid: terraform destroy -- too dangerous",
  "forbid: terraform destroy — too dangerous",
  "forbid: terraform destroy // dangerous",
  "forbid: terraform destroy -> outage",
  "forbid: terraform destroy [dangerous]",
  "forbid: git push to main",
  "forbid: rm -rf ...",
  "forbid: never reboot",
  "confirm: kubectl delete <kind> --all",
  "confirm: systemctl re\u00adstart",
  "only_run: deploy without tests\n  while_active: nginx",
  "tool: acme.\n  does: destroy",
])("%j is refused with its line", (statement) => {
  expect(() => block(statement)).toThrow(/line 3: .* (in quotes if it is meant|again)\.$/);
});

test("a detail is refused at its own line, and the message gives the fix", () => {
  expect(() => block("only_run: deploy\n  while_active: nginx;")).toThrow(/line 4: .* holds ";"/);
  expect(() => block("only_run: deploy\n  when_free_below: 5% on /var;")).toThrow(/line 4: /);
  expect(() => block("protect: db (live)")).toThrow(/Put a remark after " # "/);
  expect(() => block("protect: db\u200e")).toThrow('"db<U+200E>" holds the invisible character');
});

test.each([
  ['protect: "db (live database)"', { path: "/ops/db (live database)" }],
  ["protect: `db;`", { path: "/ops/db;" }],
  ["protect: “My Files”", { path: "/ops/My Files" }],
  ['protect: "db\\u200e"', { path: "/ops/db\u200e" }],
  ["protect: db # the live database; ask first", { path: "/ops/db" }],
  ["protect: My\\ Files", { path: "/ops/My\\ Files" }],
  ["protect: ..", { path: "/" }],
  ["protect: /lost+found/a@b/day=1/x~", { path: "/lost+found/a@b/day=1/x~" }],
  ["protect: /b/**/[!a-c][[:digit:]]?.gz", { path: "/b/**/[!a-c][[:digit:]]?.gz" }],
  ["protect: /données/数据/база/डेटा", { path: "/données/数据/база/डेटा" }],
  ["protect: app/(shop)/R&D/#old/O'Brien", { path: "/ops/app/(shop)/R&D/#old/O'Brien" }],
  ['protect_table: public."Orders"', { name: 'public."Orders"' }],
  ["keep: sftp:me@host:/repo\n  at_least: 2", { store: "sftp:me@host:/repo" }],
  ["protect_bucket: s3://shop-*/", { name: "shop-*" }],
  ["protect_service: postgresql@16-main.service", { name: "postgresql@16-main.service" }],
  ['forbid: "ufw allow in on eth0"', { command: "ufw allow in on eth0" }],
])("%j is taken as written", (statement, constraint) => {
  expect(block(statement)).toMatchObject([constraint]);
});

test.each([
  "su - postgres",
  "kubectl apply -f -",
  "kubectl exec db -- psql shop",
  "git checkout -- .",
  "rm -rf / --no-preserve-root",
  "find / -delete",
  "go test ./...",
  "curl * | sh",
  "nmcli radio wifi on",
  "ps -o pid,comm",
  "ufw deny in on eth0",
  "GRANT ALL ON orders",
  "wipefs /dev/sd?",
  "git rm -- config",
  "tar xf - config",
  "psql -c 'delete from a; drop table b -- and c!'",
])("the command %j only looks like a slip", (command) => {
  expect(block(`forbid: ${command}`)).toMatchObject([{ command }]);
});

test("a caller that takes the mistakes gets every statement that can be compiled", () => {
  const text = fenced("protect: My Files\n- protekt: a\n- forbid: reboot");
  const documents = [{ file: "/AGENTS.md", text }];
  const mistakes: string[] = [];
  const sources = { root: "/AGENTS.md", documents, settings: [], skipped: [] };
  const { constraints } = compileRules(sources, ({ message }) => mistakes.push(message));
  expect(constraints).toMatchObject([{ path: "/My Files" }, { command: "reboot" }]);
  expect(mistakes).toEqual([expect.stringContaining("line 3"), expect.stringContaining("line 4")]);
});
