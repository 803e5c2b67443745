import { parseRules } from "@/lib/engine/rules";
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

const ON_HOLD = `# Rules on hold

Belay cannot open the rules that were in force, so it cannot tell which changes they forbid.

\`\`\`belay
- freeze: Mon-Sun UTC # the stored rules cannot be opened, so an admin must accept them again
\`\`\`
`;

export function builtInRules(): VersionedRules {
  return compile(TEXT, "/built-in/basic-rules.md");
}

/** Denies every change while the stored rules are unreadable, as approvers might allow too much. */
export function rulesOnHold(): VersionedRules {
  return compile(ON_HOLD, "/built-in/rules-on-hold.md");
}

function compile(text: string, file: string): VersionedRules {
  const rules = parseRules(text, file);
  return { ...rules, version: versionOf(rules) };
}
