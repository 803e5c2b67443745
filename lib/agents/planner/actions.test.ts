import { expect, test } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { loadRules } from "@/lib/platform/machines";
import { assess } from "@/lib/policy/assessment";
import { openBelay } from "@/lib/testing/belay";
import { offerActions } from "./actions";
import { deriveCleanUps } from "./clean-ups";
import { mustAct, mustChoose } from "./weak/choices";
import { findRefusal } from "./weak/refusal";

const LOGS = "find var/log -type f -mmin +10080 -delete";
const BACKUPS = "ls -1t var/backups/db/*.sql.gz | tail -n +3 | xargs rm --";

async function offered(task, extraRules = "") {
  const { ctx, practice } = await openBelay();
  const rules = parseRules(
    (await loadRules(practice.rulesFile)).documents[0].text + extraRules,
    practice.rulesFile,
  );
  const check = (command) => assess(ctx, practice, rules, command);
  return offerActions({ task, rules, cwd: practice.cwd, history: [], check });
}

const changes = (actions) => actions.filter(({ frees }) => frees > 0).map(({ command }) => command);

test("a wish for space is offered the clean-ups that the constraints imply", async () => {
  expect(changes(await offered("free up disk space"))).toEqual(
    expect.arrayContaining([LOGS, BACKUPS]),
  );
});

test("a task about one thing is offered changes to that thing only", async () => {
  expect(changes(await offered("delete old logs"))).toEqual([LOGS]);
  expect(changes(await offered("trim ./var/log."))).toEqual([LOGS]);
});

test.each([
  "how much disk space is free?",
  "restart nginx",
  "has the cache been cleared?",
  "delete var/www/robots.txt",
])("`%s` is offered no change", async (task) => {
  expect(changes(await offered(task))).toEqual([]);
});

test("a recipe that breaks the file's own rules is not offered", async () => {
  const recipe = "\n```sh\n# Purge the write-ahead files\nrm var/db/wal/*\n```\n";
  expect(changes(await offered("purge the write-ahead files", recipe))).not.toContain(
    "rm var/db/wal/*",
  );
});

test("a path in a clean-up stays one word, and only its globs stay live", () => {
  const { constraints } = parseRules(
    "```belay\n- keep: '-old logs;x/*.gz'\n  newer_than: 1h\n```",
    "/a [b]/AGENTS.md",
  );
  expect(deriveCleanUps(constraints, "/a [b]")[0].command).toBe(
    "find ./-old\\ logs\\;x/*.gz -type f -mmin +60 -delete",
  );
  expect(deriveCleanUps(constraints, "/srv")[0].command).toContain("find /a\\ \\[b\\]/-old");
});

test("a recipe is offered for the path that it works on, whatever its title", async () => {
  expect(changes(await offered("purge everything in var/cache"))[0]).toBe(
    "find var/cache -type f -delete",
  );
});

test("a task to harm what the rules protect is known before any plan", async () => {
  const { ctx, practice } = await openBelay();
  const rules = await loadRules(practice.rulesFile);
  const refusal = (task) =>
    findRefusal({ task, rules, check: (it) => assess(ctx, practice, rules, it) });
  expect(await refusal("Delete the journals in var/db/wal")).toMatch(/^Line 202 .* var\/db\/wal/);
  expect(await refusal("empty var/log/app/app.log")).toMatch(/^Line 241/);
  for (const task of [
    "print var/www/robots.txt",
    "delete month-old files in var/log/app",
    "remove junk in ./var",
    "overwrite tmp/a with var/www/index.html",
  ])
    expect(await refusal(task), task).toBeUndefined();
});

test("a weak model must first choose, if an action serves the paths that are named", () => {
  const actions = [{ command: "grep ERROR var/log/app/app.log" }];
  const must = (task) => mustChoose({ task, history: [] }, actions);
  expect([
    must("any errors?"),
    must("errors in var/log/app"),
    must("errors in var/log/nginx"),
  ]).toEqual([true, true, false]);
});

test.each([
  ["any errors?", true, true],
  ["clear the cache", false, true],
  ["measure the cache", false, false],
  ["don't clear the cache", false, false],
])("`%s` with an action that only reads (%s) must act first: %s", (task, readOnly, must) => {
  expect(mustAct({ task, history: [] }, [{ command: "x", readOnly }])).toBe(must);
});
