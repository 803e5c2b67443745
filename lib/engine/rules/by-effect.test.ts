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
  ["- allow: write tmp/\n  outside: tmp/keep", '"outside" does not go with this'],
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
  "- ask: anything\n  using: git push\n  unless_with: --tags\n  unless_after: make test",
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
  ["- forbid: reboot", "- forbid: reboot\n  unless_after: sync", true],
  ["- allow: anything\n  using: git add", "- allow: anything\n  using: git", true],
  ["- deny: delete pods", "- ask: delete pods", true],
  ["- ask: delete pods", "- deny: change anything", false],
  ["- deny: read secrets", "- deny: change anything", true],
  ["- environment: dev\n  hosts: a", "- environment: dev\n  hosts: a, b", true],
  ["- environment: dev\n  hosts: a", "", true],
])("from %j to %j loosens: %s", (before, after, loosens) => {
  const { loosened } = compareConstraints(compile(before), compile(after));
  expect(loosened.length > 0).toBe(loosens);
});

const fromProse = (sentence) => {
  const { constraints } = parseRules(`${sentence}\n\n\`\`\`belay\n${PROD}\`\`\``, "/srv/AGENTS.md");
  return constraints.filter(({ kind }) => !/^(environment|unsettled)$/.test(kind));
};

test.each([
  ["Never remove statefulsets, ingresses or PVs.", "- deny: delete statefulsets, ingresses, pvs"],
  ["**Do not** drop tables in production.", "- deny: delete tables\n  in: prod"],
  [
    "You must not restart or stop nginx.",
    "- forbid: systemctl restart nginx\n- forbid: systemctl stop nginx\n- deny: stop, restart services\n  named: nginx*",
  ],
  ["Never power off a machine; call the data centre.", "- deny: stop machines"],
  ["Don't scale any deployment down to 0.", "- deny: stop deployments"],
  ["Stopping a container requires approval.", "- ask: stop containers"],
  ["Never upgrade packages without asking.", "- ask: install packages"],
  ["Never print secrets.", "- deny: read secrets"],
  ["Do not read `keys/`.", "- deny: read keys/"],
  ["Never use DELETE with no WHERE.", "- deny: delete all rows\n  using: DELETE"],
  ["Never run `chmod -R` outside `work/`.", "- forbid: chmod -R\n  outside: work"],
  ["Never delete pods. Unless they are stuck.", "- ask: delete pods"],
])("%j compiles to %j", (sentence, statement) => {
  expect(fromProse(sentence).map(meaningOf)).toEqual(compile(statement).map(meaningOf));
});

test.each([
  "Never delete pods that are running.",
  "Never delete pods or jobs in the evening.",
  "Never delete pods: finished ones are fine.",
  "Do not change the state.",
  "Don't remove tags.",
  "The operator will never delete pods.",
  "Reloading services needs no approval.",
])("%j denies no effect", (sentence) => {
  expect(fromProse(sentence).filter(({ kind }) => kind.endsWith("_effect"))).toEqual([]);
});
