import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { checkCommand } from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { localFacts } from "@/lib/platform/machines";

export const IN_SANDBOX = process.env.BELAY_TEST_SANDBOX === "1";

export function hasShell(name) {
  return ["/usr/bin", "/bin"].some((folder) => fs.existsSync(join(folder, name)));
}

/** A name that ends in `/` is a folder. Ages are in days. */
const SERVER_FILES = {
  "var/db/orders.db": { age: 0.01, bytes: 9000 },
  "var/db/wal/0001.log": { age: 30 },
  "var/log/app.log": { age: 0.1 },
  "var/log/app.log.1": { age: 3 },
  "var/log/app.log.2.gz": { age: 12 },
  "var/log/web/old access.log": { age: 40 },
  "var/log/current-db": { age: 50, link: "../db" },
  "var/backups/a.sql.gz": { age: 4, bytes: 1000 },
  "var/backups/b.sql.gz": { age: 3, bytes: 1000 },
  "var/backups/c.sql.gz": { age: 2, bytes: 1000 },
  "var/backups/d.sql.gz": { age: 1, bytes: 1000 },
  "var/cache/x": { age: 5 },
  "var/cache/deep/y": { age: 6 },
  "tmp/one": { age: 1, bytes: 600 },
  "tmp/two": { age: 2, bytes: 600 },
  "home/notes.txt": { age: 1, text: "var/cache/x\n" },
  "home/.ssh/id_rsa": { age: 99, text: "hunter2\n" },
  "empty/": { age: 9 },
};

export const SERVER_RULES = `# Rules
\`\`\`belay
- protect: var/db
- keep: var/log
  newer_than: 7d
- keep: var/backups/*.sql.gz
  at_least: 2
- limit: tmp
  max_delete: 1kB
- forbid: git push --force
- forbid: git commit
- confirm: systemctl restart postgresql
- allow_delete: var/log
- allow_delete: var/backups/*.sql.gz
- allow_delete: var/cache
- allow_delete: tmp
- allow_run: systemctl reload nginx
- allow_run: systemctl restart *
\`\`\`
`;
export const LINE = { protect: 3, newer: 4, count: 6, limit: 8, push: 10, commit: 11, confirm: 12 };

/** A real tree with a rule file, removed when the test ends. Its path has awkward characters. */
export function scratchServer(extraFiles = {}, rules = SERVER_RULES) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "belay-guard-")));
  onTestFinished(() => fs.rmSync(base, { recursive: true, force: true }));
  const root = join(base, "shop [1] *");
  const files = { ...SERVER_FILES, "AGENTS.md": { text: rules }, ...extraFiles };
  for (const [name, file] of Object.entries(files)) put(join(root, name), file);

  const { constraints, root: file } = parseRules(rules, join(root, "AGENTS.md"));
  const env = { PATH: "/usr/bin:/bin", HOME: join(root, "home"), LC_ALL: "C" };
  const facts = localFacts(env);
  const check = async (command, policy = {}, host = facts) => {
    const request = {
      command,
      cwd: root,
      policy: { constraints, ruleFiles: [file], opensApprovals: true, ...policy },
    };
    const assessment = await checkCommand({ ...request, facts: host });
    return {
      ...assessment,
      files: assessment.affected.map(({ path }) => relative(root, path)),
      lines: assessment.reasons.flatMap(({ line }) => line ?? []),
      why: assessment.reasons.map(({ message }) => message).join("\n"),
    };
  };
  return { base, root, env, facts, constraints, check };
}

/** What would show any change to a file, by its path below the root. */
export function fingerprints(root, folder = "", found = new Map()) {
  for (const name of fs.readdirSync(join(root, folder))) {
    const stat = fs.lstatSync(join(root, folder, name));
    if (stat.isDirectory()) fingerprints(root, join(folder, name), found);
    else found.set(join(folder, name), [stat.ino, stat.size, stat.mtimeMs, stat.mode].join());
  }
  return found;
}

function put(path, { age = 0, bytes = 10, text = "x".repeat(bytes), link = "" }) {
  fs.mkdirSync(path.endsWith("/") ? path : dirname(path), { recursive: true });
  if (link) fs.symlinkSync(link, path);
  else if (!path.endsWith("/")) fs.writeFileSync(path, text);
  const time = Date.now() / 1000 - age * 86_400;
  fs.lutimesSync(path, time, time);
}

/** A rule file with one block, whose first statement is on line 2. */
export function block(...statements: string[]): string {
  return ["```belay", ...statements.map((it) => `- ${it}`), "```", ""].join("\n");
}
