import { mkdirSync, mkdtempSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const RULES = `# Rules

\`\`\`belay
- protect: db
- keep: logs
  newer_than: 7d
- keep: backups/*.sql.gz
  at_least: 2
- limit: logs
  max_delete: 5GB
- forbid: terraform destroy
- confirm: systemctl restart postgresql
- allow_delete: logs
- allow_run: systemctl reload nginx
\`\`\`
`;
const FILES_PER_FOLDER = 1000;
const MONTH_SECONDS = 30 * 86_400;

/** A scratch folder with a rule file, and this many month-old logs in `logs/old`. */
export function makeServer(oldLogs: number): string {
  const root = mkdtempSync(join(tmpdir(), "belay-bench-"));
  const monthAgo = Date.now() / 1000 - MONTH_SECONDS;
  const put = (name: string, text: string = "x"): void => {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    utimesSync(path, monthAgo, monthAgo);
  };
  put("AGENTS.md", RULES);
  for (const name of ["db/orders.db", "logs/app.log", "backups/a.sql.gz"]) put(name);
  for (let count = 0; count < oldLogs; count += 1) {
    put(`logs/old/service-${Math.floor(count / FILES_PER_FOLDER)}/part-${count}.log`);
  }
  return root;
}
