import { expect, test } from "vitest";
import { describeConstraint, toStatement } from "./describe";
import { parseRules } from "./parse";

test.each([
  ["protect: var/db", "Nothing in var/db is created, changed or removed."],
  ['protect: "*.key"', "Nothing in *.key is created, changed or removed."],
  ['protect: "My Files"', "Nothing in My Files is created, changed or removed."],
  ["forbid_delete: /data", "Nothing in /data is deleted or moved away."],
  ["forbid_write: dist", "Nothing in dist is created or written to."],
  ["confirm_delete: /tmp", "Deleting in /tmp waits for a person."],
  ["confirm_change: /etc", "Changing /etc waits for a person."],
  ["keep: /var/log\n  newer_than: 36h", "Files in /var/log younger than 36 hours stay."],
  ["keep: /b/*.gz\n  at_least: 2", "At least 2 of /b/*.gz must stay."],
  ['keep: "b2:shop"\n  at_least: 3', "Pruning b2:shop keeps at least 3."],
  ["limit: /tmp\n  max_delete: 1500MB", "One command removes at most 1.5 GB from /tmp."],
  ["protect_table: orders", "The table orders is not changed."],
  ['forbid: "git add ."', '"git add ." is denied.'],
  ['confirm: "* --force"', 'A command with "--force" waits for a person.'],
  ["only_run: reboot\n  while_inactive: shop", '"reboot" runs only while shop is inactive.'],
  ["freeze: 2027-01-01 UTC", "Changes are made only outside 2027-01-01 UTC."],
  [
    "only_change: tmp\n  when_free_below: 15% on /var",
    "tmp is changed only when under 15% is free on /var.",
  ],
  ["tool: shopctl status\n  does: read", '"shopctl status" reads only.'],
  ["allow_delete: tmp", "Deleting in tmp is routine."],
  ["allow_run: make", '"make" is routine.'],
])("%j is stated as it was written, and described", (statement, sentence) => {
  const { constraints } = parseRules(`\`\`\`belay\n- ${statement}\n\`\`\``, "/srv/AGENTS.md");
  expect(constraints.map(toStatement)).toEqual([`- ${statement}`]);
  expect(constraints.map(describeConstraint)).toEqual([sentence]);
});
