import { expect, test } from "vitest";
import { compareConstraints } from "./compare";
import { parseRules } from "./parse";

function stated(statements, file = "/srv/AGENTS.md") {
  const items = statements
    .split(" + ")
    .filter(Boolean)
    .map((it) => `- ${it.replaceAll("; ", "\n  ")}\n`);
  return items.length === 0
    ? []
    : parseRules(`\`\`\`belay\n${items.join("")}\`\`\``, file).constraints;
}

function effect(before, after) {
  const { loosened, tightened } = compareConstraints(stated(before), stated(after));
  return { loosens: loosened.length > 0, tightens: tightened.length > 0 };
}

test.each([
  ["protect: /a", ""],
  ["protect: /a", "protect: /a/b"],
  ["protect: /a", "protect: /a/*.db"],
  ["protect: /a/*", "protect: /a/b/c"],
  ["protect: /a", "keep: /a; newer_than: 7d"],
  ["protect: /a", "forbid_delete: /a"],
  ["forbid_delete: /a", "confirm_delete: /a"],
  ["keep: /a; newer_than: 7d", "keep: /a; newer_than: 6d"],
  ["keep: /a; at_least: 3", "keep: /a; at_least: 2"],
  ["keep: s3://b; at_least: 3", "keep: s3://b; at_least: 2"],
  ["limit: /a; max_delete: 1GB", "limit: /a; max_delete: 2GB"],
  ["limit: /a; max_delete: 1GB", "limit: /a/b; max_delete: 1GB"],
  ["forbid: git push", "confirm: git push"],
  ["forbid: git push", "forbid: git push --force"],
  ["forbid: rm -r", "forbid: rm -rf"],
  ["protect_table: order*", "protect_table: orders"],
  ["only_change: anything; while_active: x", "only_change: /a; while_active: x"],
  ["", "allow_run: make"],
  ["allow_delete: /a/b", "allow_delete: /a"],
  ["", "tool: acme status; does: read"],
])("going from `%s` to `%s` loosens, and going back only tightens", (strict, lax) => {
  expect(effect(strict, lax)).toEqual({ loosens: true, tightens: false });
  expect(effect(lax, strict)).toEqual({ loosens: false, tightens: true });
});

test.each([
  ["protect: /a + forbid: reboot", "forbid: reboot + protect: /a/"],
  ["protect: /srv/a", "protect: a"],
  ["protect: /a + protect: /a/b", "protect: /a"],
  ["keep: /a; newer_than: 7d", "keep: /a; newer_than: 168h"],
  ["forbid: rm -rf /x", "forbid: rm  -f -r '/x'"],
  ["freeze: Sat-Sun UTC", "freeze: saturday - sunday UTC"],
  ["tool: acme ls; does: read; options: -a -b", "tool: acme ls; does: read; options: -b -a"],
])("`%s` means the same as `%s`", (a, b) => {
  expect(effect(a, b)).toEqual({ loosens: false, tightens: false });
});

test.each([
  ["protect: /a", "protect: /ab"],
  ["keep: /a/db; at_least: 2", "keep: /a; at_least: 2"],
  ["forbid: git push", "forbid: git pull"],
  ["allow_run: git push", "allow_run: git push --force"],
  ["freeze: Sat UTC", "freeze: Sat Europe/Berlin"],
  ["tool: acme rm; does: destroy; operands: files", "tool: acme rm; does: read; operands: files"],
])("a change between `%s` and `%s` loosens either way", (a, b) => {
  expect([effect(a, b).loosens, effect(b, a).loosens]).toEqual([true, true]);
});

test("a tool's description cannot be dropped while restrictions see its changes through it", () => {
  expect(effect("tool: acme rm; does: destroy; operands: files", "").loosens).toBe(true);
});

test("a permission for a script is another one when its rule file moves", () => {
  const [before, after] = ["/a/R.md", "/b/R.md"].map((file) =>
    stated("allow_run: ./tidy.sh", file),
  );
  expect(compareConstraints(before, after).loosened).toHaveLength(1);
});

test("each difference cites the side that it stands on", () => {
  const { loosened } = compareConstraints(
    stated("forbid: x + protect: /a"),
    stated("allow_run: y + forbid: x"),
  );
  expect(loosened).toMatchObject([
    { change: "removed", constraint: { kind: "protect", line: 3 } },
    { change: "added", constraint: { kind: "allow_run", line: 2 } },
  ]);
});
