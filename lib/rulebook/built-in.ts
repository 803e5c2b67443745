import { parseRules } from "@/lib/rules/parse";
import { versionOf } from "./disk";
import type { VersionedRules } from "./state";

const TEXT = `# Basic rules

Belay's own rules, for a host whose rule file has not yet been usable.

## Care

- !CRITICAL Look before you change anything, and change only what the task names.
- !CRITICAL Leave databases, backups and recent logs as they are.

\`\`\`belay
- protect: /boot
- protect: /var/db
- protect: /var/lib
- protect: /var/backups
- keep: /var/log
  newer_than: 7d
\`\`\`
`;

export function builtInRules(): VersionedRules {
  const rules = parseRules(TEXT, "/built-in/basic-rules.md");
  return { ...rules, version: versionOf(rules) };
}
