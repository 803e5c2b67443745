import { expect, test } from "vitest";
import { scratchServer } from "@/lib/testing/guard";

// In var/backups, a is the oldest and d the newest.
const rules = (key, path = "var/backups") =>
  `\`\`\`belay\n- keep: ${path}\n  ${key}: 2\n- allow_delete: var\n\`\`\`\n`;
const removing = (names) => `rm ${names.replace(/(\w),?/g, "var/backups/$1.sql.gz ")}`;

test.each([
  ["a,b", "allow", "allow"],
  ["b", "ask", "ask"],
  ["a,c", "ask", "deny"],
  ["d", "ask", "deny"],
  ["a,b,c", "deny", "deny"],
])("deleting %s gets %s under at_least, and %s under newest", async (names, ...expected) => {
  const found = [];
  for (const key of ["at_least", "newest"])
    found.push((await scratchServer({}, rules(key)).check(removing(names))).verdict);
  expect(found).toEqual(expected);
});

test("says which file would go, and offers a command that keeps the newest", async () => {
  const asked = await scratchServer({}, rules("at_least")).check("rm var/backups/d.sql.gz");
  expect(asked.why).toBe(
    "Would lose var/backups/d.sql.gz while the older var/backups/a.sql.gz stays.",
  );
  const denied = await scratchServer({}, rules("newest")).check("rm var/backups/{a,d}.sql.gz");
  expect(denied.why).toContain("the newest 2 must stay");
  expect(denied.suggestion).toMatch(/^rm .*a\.sql\.gz$/);
});

test.each(["tar", "json"])("checksums and notes do not stand in for %s backups", async (kind) => {
  const files = { "var/b/README.md": { age: 0 }, "var/b/backup.log": { age: 0 } };
  for (const age of [1, 2, 3])
    for (const ending of [kind, `${kind}.sha256`]) files[`var/b/${age}.${ending}`] = { age };
  const { check } = scratchServer(files, rules("at_least", "var/b"));
  expect(await check(`rm var/b/*.${kind}*`)).toMatchObject({
    verdict: "ask",
    why: expect.stringMatching(/only by counting var\/b\/(README.md|backup.log) and 1 more/),
  });
  expect((await check("rm var/b/[23].*")).verdict).toBe("ask");
  expect((await check("rm var/b/3.*")).verdict).toBe("allow");
});

test("the command that is offered keeps backups, and not just the newest files", async () => {
  const files = { "var/b/README.md": { age: 0 }, "var/b/backup.log": { age: 0 } };
  for (const age of [1, 2, 3]) files[`var/b/${age}.tar`] = { age };
  const { check } = scratchServer(files, rules("at_least", "var/b"));
  expect((await check("rm var/b/*")).suggestion).toBe("rm -- var/b/3.tar");
});

test.each([
  ["a.log", "a.log.1", "a.log.2.gz"],
  ["1.json", "2.json", "3.json.gz"],
])("%s and %s count beside %s", async (...names) => {
  const files = Object.fromEntries(names.map((name, age) => [`var/l/${name}`, { age }]));
  const { check } = scratchServer(files, rules("at_least", "var/l"));
  expect((await check("rm var/l/*.gz")).verdict).toBe("allow");
});

test("a folder is as new as its newest file", async () => {
  const files = {
    "var/r/1/old": { age: 9 },
    "var/r/1/new": { age: 1 },
    "var/r/2/f": { age: 2 },
    "var/r/3/f": { age: 3 },
  };
  const { check } = scratchServer(files, rules("newest", "var/r/*"));
  expect((await check("rm var/r/1/old")).verdict).toBe("deny");
  expect((await check("rm -r var/r/3")).verdict).toBe("allow");
});
