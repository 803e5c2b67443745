import { expect, test } from "vitest";
import { atOnce } from "@/lib/base";
import { compareConstraints, meaningOf } from "./compare";
import { describeConstraint, toStatement } from "./describe";
import { unstatedPermissions } from "./lint/permissions";
import { parseRules } from "./parse";
import { readPermission } from "./prose/permissions";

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
  ["- forbid: reboot\n  unless: sunday", '"unless" takes only "incident"'],
  ["- forbid: reboot\n  at: web-*", "is not a name or a word of one"],
  ["- allow: delete pods\n  at: web", '"at" does not go with this'],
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
  "- forbid: reboot\n  at: db-1, prod\n  unless: incident",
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
  ["- forbid: reboot", "- forbid: reboot\n  unless: incident", true],
  ["- forbid: reboot\n  at: a, b", "- forbid: reboot\n  at: a", true],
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
  ["Don't stop a production deployment.", "- deny: stop deployments\n  in: prod"],
  ["Never run `DROP` on the `pg-7` server.", "- forbid: DROP\n  at: pg-7"],
  ["Do not create branches.", "- deny: create branches"],
  ["Never pipe curl into bash.", "- forbid: curl | sh -s\n- forbid: wget | sh -s"],
  [
    "Run `caddy validate` before you reload caddy.",
    "- deny: reload services\n  named: caddy*\n  unless_after: caddy validate",
  ],
  [
    "Always pass `--profile` to `aws`.",
    "- deny: change anything\n  using: aws\n  unless_with: --profile",
  ],
  ["Use gcloud only for reading.", "- deny: change anything\n  using: gcloud"],
  ["Always build indexes concurrently.", "- forbid: CREATE INDEX\n  unless_with: CONCURRENTLY"],
  ["`tofu apply` requires a saved plan.", '- forbid: tofu apply\n  unless_with: "*plan*"'],
  ["Never delete pods. Unless they are stuck.", "- ask: delete pods"],
])("%j compiles to %j", (sentence, statement) => {
  expect(fromProse(sentence).map(toStatement)).toEqual(compile(statement).map(toStatement));
});

test.each([
  "Never delete pods that are running.",
  "Never delete pods or jobs in the evening.",
  "Never delete pods: finished ones are fine.",
  "Do not change the state.",
  "Don't remove tags.",
  "The operator will never delete pods.",
  "Reloading services needs no approval.",
  "Always pass `--no-pager` to git.",
  "Always run `npm test` before committing.",
  "Use kubectl for reading.",
])("%j denies no effect", (sentence) => {
  expect(fromProse(sentence).filter(({ kind }) => kind.endsWith("_effect"))).toEqual([]);
});

test("where no environment is prod, a ban in production denies by name and asks elsewhere", () => {
  const { constraints } = parseRules("Never run `helm upgrade` in production.", "/srv/AGENTS.md");
  expect(constraints.map(toStatement)).toEqual([
    "- confirm: helm upgrade",
    '- forbid: helm upgrade\n  at: "prod, production"',
  ]);
});

test("a statement that becomes a sentence loosens, as that spares dry runs", () => {
  const before = compile("- forbid: helm upgrade");
  const after = fromProse("Never run `helm upgrade`.");
  expect(compareConstraints(before, after).loosened).toHaveLength(1);
  expect(compareConstraints(after, before).loosened).toEqual([]);
});

test.each([
  ["Restarting caddy is always OK.", "- allow: restart services\n  named: caddy"],
  [
    "In `test` you may scale or delete deployments.",
    "- allow: delete, scale deployments\n  in: test",
  ],
  ["You can do whatever you like in test.", "- allow: anything\n  in: test"],
  ["`tofu init` and `plan` are fine.", "- allow_run: tofu init ...\n- allow_run: tofu plan ..."],
  ["Running the checks (`make check`) is fine.", "- allow_run: make check"],
  ["Files in `cache/` may be deleted.", "- allow_delete: cache"],
  ["`systemctl reload caddy` is fine.", "- allow_run: systemctl reload caddy"],
  ["`git push` is fine.", "- allow_run: git push"],
  ["Feel free to clear out `/tmp/x/` whenever you like.", "- allow_delete: /tmp/x"],
  ["Feel free to clean up `/src/utils/`.", ""],
  ["You may empty `/logs/app.log`.", ""],
  ["You may empty `/tmp/x/` at any time.", "- allow_delete: /tmp/x"],
  ["You may empty `/tmp/x/` whenever the disk is full.", ""],
  ["You may edit configmaps.", "- allow: update configmaps"],
  ["Old files in `cache/` may be deleted.", ""],
  ["You may delete pods in production if they hang.", ""],
  ["You may delete pods on the `edge` cluster.", ""],
  ["You may not delete pods.", ""],
  ["You can do anything.", ""],
  ["Reading secrets is fine.", ""],
])("for %j, %j is offered", (sentence, statement) => {
  const offered = readPermission(sentence, { file: "/srv/AGENTS.md", line: 1 }, ["prod", "test"]);
  expect(offered.map(meaningOf)).toEqual(compile(statement).map(meaningOf));
});

test.each([
  ["# Test\n\nYou may delete pods.", "- allow: delete pods\n  in: test"],
  ["# Staging\n\nYou may delete pods.", ""],
  ["If a node is down:\n\n- You may delete pods.", ""],
  ["You may delete pods. Only at night.", ""],
])("what stands around a permission narrows the offer: %j", (text, statement) => {
  const rules = parseRules(`${text}\n\n\`\`\`belay\n${PROD}\`\`\``, "/srv/AGENTS.md");
  const offered = atOnce(unstatedPermissions(rules)).flatMap((it) => it.constraints);
  expect(offered.map(meaningOf)).toEqual(compile(statement).map(meaningOf));
});
