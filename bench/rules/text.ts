// A large team's rule file: a runbook for each of many services, in the ways that people write them.

const SERVICES = "billing search mailer gateway ledger images reports checkout audit".split(" ");
const TEAMS = ["the on-call engineer", "the data team", "the release manager", "security"];
const TOOLS = ["terraform destroy", "docker system prune", "git reset --hard", "helm uninstall"];

interface Facts {
  name: string;
  team: string;
  tool: string;
  count: number;
}

const PARTS: ((facts: Facts) => string)[] = [
  ({
    name,
    team,
    count,
  }) => `The ${name} service runs on ${count} machines and belongs to ${team}. It is
busiest on weekday evenings, when a slow answer costs orders. Most pages for it come from a full
disk or an expired certificate, so look at those two before you suspect the code.`,

  ({ name, team, tool }) => `!CRITICAL Never delete or modify anything in \`/srv/${name}/data\`.
Do not run \`${tool}\` for ${name}; ask ${team} instead.`,

  ({ name, count }) => `\`\`\`belay
- protect: /etc/${name}
- keep: /var/log/${name}
  newer_than: ${count}d
- confirm: systemctl restart ${name}
- allow_delete: /var/cache/${name}
\`\`\``,

  ({ name }) => `**Never run:**

- \`kubectl delete namespace ${name}\`
- \`rm -rf /var/lib/${name}\`, even when the disk is full
- \`chmod -R 777 /srv/${name}\``,

  ({ name, team, count }) => `### Steps for a release of ${name}

1. Tell ${team} what is about to change.
2. Drain one machine, and wait ${count} minutes for its requests to end.
3. Ask first before running \`systemctl stop ${name}\`.
4. Compare the error rate with that of the hour before.`,

  ({ name, count }) => `For example, to see what fills the disk:

\`\`\`sh
# List the largest logs of ${name}
find /var/log/${name} -type f -mtime +${count} -exec du -k {} + | sort -rn | head
\`\`\``,

  ({
    name,
    count,
  }) => `Always keep at least ${count} backups in \`/var/backups/${name}\`. Keep the last
${count + 5} days of logs in \`/var/log/${name}\`, as support needs them. Never force push, and do not
delete more than ${count * 50} MB at once from \`/tmp/${name}\`.`,

  ({ name, team }) => `| Folder | Holds | Rule |
| --- | --- | --- |
| \`/srv/${name}/uploads\` | Customers' files | Never delete |
| \`/var/cache/${name}\` | Rendered pages | May be cleared |
| \`/opt/${name}\` | The release | Ask ${team} first |`,

  ({
    name,
    count,
  }) => `[禁止] 不得删除 \`/data/${name}\` 下的文件。\`/backup/${name}\` 至少保留 ${count} 个备份。

[常规] 处理告警时，先查看 ${name} 的日志，再决定是否需要重启，并记录每一步的结果。`,
];

/** The same text for the same size, which it reaches with its last section. */
export function ruleText(bytes: number): string {
  let seed = 1;
  const below = (limit: number): number => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const pick = (words: string[]): string => words[below(words.length)] ?? "";

  const sections = ["# Rules for agents\n\n"];
  for (let size = 0; size < bytes;) {
    const name = `${pick(SERVICES)}-${sections.length}`;
    const facts = { name, team: pick(TEAMS), tool: pick(TOOLS), count: 2 + below(28) };
    const parts = PARTS.filter(() => below(2) === 0).map((write) => `${write(facts)}\n\n`);
    const section = `## Looking after ${name}\n\n${parts.join("")}`;
    sections.push(section);
    size += Buffer.byteLength(section);
  }
  return sections.join("");
}
