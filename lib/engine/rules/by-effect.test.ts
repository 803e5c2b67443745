import { expect, test } from "vitest";
import { compareConstraints, meaningOf } from "./compare";
import { describeConstraint, toStatement } from "./describe";
import { parseRules } from "./parse";

const PROD = "- environment: prod\n  contexts: east\n- environment: test\n  hosts: box\n";
const compile = (text, before = PROD) =>
  parseRules(`\`\`\`belay\n${before}${text}\n\`\`\``, "/srv/AGENTS.md").constraints.slice(
    before ? 2 : 0,
  );

test.each([
  ["- deny: delte pods", 'line 6: "delte" is not an action. Did you mean "delete"?'],
  ["- deny: kubectl drain", "To name a command, use forbid"],
  [
    "- deny: delete namspaces",
    'line 6: "namspaces" is not a kind of thing. Did you mean "namespace"?',
  ],
  ["- deny: stop services postgresql", 'after "named:"'],
  ["- deny: delete", "does not say to what"],
  ["- deny: reload tables", "would match nothing"],
  ["- deny: read pods", "would match nothing"],
  ["- deny: stop db/", 'cannot "stop" a path'],
  [
    "- deny: delete pods\n  nammed: a",
    'line 7: "nammed" does not go with "deny". Did you mean "named"?',
  ],
  ["- forbid: reboot\n  in: prd", 'line 6: there is no environment "prd". Did you mean "prod"?'],
  ["- allow: anything", "would allow it everywhere"],
  ["- allow: write tmp/\n  outside: tmp/keep", '"outside" does not go with "allow"'],
  ["- environment: dev", '"dev" holds nothing'],
  ["- environment: dev\n  cluster: a", '"cluster" does not go with "environment"'],
  ["- environment: dev\n  hosts: a b", "Put commas between names"],
  ["- environment: dev\n  hosts: a,, b", "comma with no name"],
])("%j is refused", (text, message) => expect(() => compile(text)).toThrow(message));

test.each([
  ["- deny: change db/", "- protect: db"],
  ["- deny: deleting ./db", "- forbid_delete: db"],
  ["- ask: delete db/", "- confirm_delete: db"],
  ["- allow: remove db/", "- allow_delete: db"],
  ["- Deny: Drop ns and PVC", "- deny: delete namespaces\n- deny: delete persistentvolumeclaims"],
  ["- ask: anything\n  in: [Test, prod]", "- ask: change anything\n  in: prod, test"],
])("%j means %j", (one, other) => {
  expect(compile(one).map(meaningOf)).toEqual(compile(other).map(meaningOf));
});

test.each([
  "- deny: stop or restart services\n  named: a, b\n  in: prod",
  "- deny: delete all rows, networkpolicies, ingresses, branches, state, files",
  "- allow: write files\n  in: test",
  "- allow: change tmp/",
  "- ask: read secrets, ./key, a/my\\ key",
  "- forbid: rm -rf\n  outside: tmp, /var/tmp",
  "- environment: dev\n  hosts: a, b-*\n  folders: stacks/dev",
])("%j can be written out and read back", (text) => {
  const constraints = compile(text);
  const again = compile(constraints.map(toStatement).join("\n"));
  expect(again.map(meaningOf)).toEqual(constraints.map(meaningOf));
  for (const it of constraints) expect(describeConstraint(it)).toMatch(/^\S.*\.$/);
});

test.each([
  ["- forbid: reboot", "- forbid: reboot\n  in: prod", true],
  ["- forbid: reboot\n  in: prod", "- forbid: reboot", false],
  ["- protect: db", "- protect: db\n  outside: db/tmp", true],
  ["- protect: db\n  outside: db/tmp", "- protect: db\n  outside: db/tmp/a", false],
  ["- allow: delete pods\n  in: test", "- allow: delete pods\n  in: test, prod", true],
  ["- allow: anything\n  in: test", "- allow: delete pods\n  in: test", false],
  ["- deny: delete pods", "- ask: delete pods", true],
  ["- ask: delete pods", "- deny: change anything", false],
  ["- deny: read secrets", "- deny: change anything", true],
  ["- environment: dev\n  hosts: a", "- environment: dev\n  hosts: a, b", true],
  ["- environment: dev\n  hosts: a", "", true],
])("from %j to %j loosens: %s", (before, after, loosens) => {
  const { loosened } = compareConstraints(compile(before), compile(after));
  expect(loosened.length > 0).toBe(loosens);
});
