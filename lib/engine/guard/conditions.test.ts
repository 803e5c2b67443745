import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { localFacts } from "@/lib/platform/machines";
import { scratchServer } from "@/lib/testing/guard";
import { takeBaseline } from "./aftercheck";

const PERMISSIONS = "- allow_run: systemctl * *\n- allow_run: deploy\n- allow_delete: var";

function server(statement, files = {}) {
  const made = scratchServer(files, `\`\`\`belay\n${statement}\n${PERMISSIONS}\n\`\`\`\n`);
  const check = (command, host = {}) => made.check(command, {}, { ...made.facts, ...host });
  return { ...made, check, verdict: async (...call) => (await check(...call)).verdict };
}
const at = (time) => ({ now: async () => Date.parse(time) });

it("holds a command to its window, by the host's clock", async () => {
  const { check, verdict } = server(
    "- only_run: systemctl\n  during: Sat 02:00-05:00 Europe/Berlin",
  );
  const monday = at("2026-01-05T02:00Z");
  expect(await verdict("systemctl restart db", at("2026-01-03T02:00Z"))).toBe("allow");
  expect(await check("sudo service db restart", monday)).toMatchObject({
    verdict: "deny",
    lines: [2],
    why: expect.stringContaining("it is 2026-01-05 03:00 there"),
  });
  expect(await verdict("ssh db1 systemctl restart db", monday)).toBe("deny");
  expect(await verdict("systemctl status db; rm var/cache/x", monday)).toBe("allow");
});

it("freezes changes, doubts the unknown and lets reads pass", async () => {
  const { verdict } = server("- freeze: 2026-12-24 to 2027-01-02 UTC");
  const frozen = at("2026-12-31T12:00Z");
  expect(await verdict("rm var/cache/x", frozen)).toBe("deny");
  expect(await verdict("systemctl reload nginx", frozen)).toBe("deny");
  expect(await verdict("deploy", frozen)).toBe("ask");
  expect(await verdict("du -sh var 2>/dev/null", frozen)).toBe("allow");
  expect(await verdict("rm var/cache/x", at("2027-01-03T00:00Z"))).toBe("allow");
});

it("holds a change to the state of a service", async () => {
  const { verdict } = server("- only_change: var/cache\n  while_active: app");
  const state = (it) => ({ serviceState: async () => it });
  expect(await verdict("rm var/cache/x", state("active"))).toBe("allow");
  expect(await verdict("rm var/cache/x", state("inactive"))).toBe("deny");
  expect(await verdict("rm var/cache/x", state(undefined))).toBe("ask");
  expect(await verdict("rm var/log/app.log", state("inactive"))).toBe("allow");
  expect(await verdict("systemctl stop app; rm var/cache/x", state("active"))).toBe("ask");
  expect(await verdict("rm var/cache/x; systemctl stop app", state("active"))).toBe("allow");
});

it.each([
  ["echo LoadState=loaded; echo ActiveState=failed", "allow"],
  ["echo LoadState=loaded; echo ActiveState=active", "deny"],
  ["echo LoadState=loaded; echo ActiveState=deactivating", "ask"],
  ["echo LoadState=not-found; echo ActiveState=inactive", "ask"],
  ["exit 1", "ask"],
])("reads a systemctl that does %j", async (script, expected) => {
  const files = { "bin/systemctl": { text: `#!/bin/sh\n${script}\n` } };
  const { root, verdict } = server("- only_change: anything\n  while_inactive: app", files);
  chmodSync(join(root, "bin/systemctl"), 0o755);
  const { serviceState } = localFacts({ PATH: join(root, "bin") });
  expect(await verdict("rm var/cache/x", { serviceState })).toBe(expected);
});

it("holds a change to the free space", async () => {
  const { verdict } = server("- only_change: var/cache/*\n  when_free_below: 15%");
  const free = (freeBytes) => ({ space: async () => ({ freeBytes, usedBytes: 100 - freeBytes }) });
  expect(await verdict("rm var/cache/x", free(14))).toBe("allow");
  expect(await verdict("rm var/cache/x", free(15))).toBe("deny");
});

it.each([
  ["9000TB on .", "allow"],
  ["1kB on .", "deny"],
  ["15% on nowhere", "ask"],
])("measures a real disk against %s", async (amount, expected) => {
  const { verdict } = server(`- only_run: rm\n  when_free_below: ${amount}`);
  expect(await verdict("rm var/cache/x")).toBe(expected);
});

it("leaves nothing for the audit to measure", async () => {
  const rules = "- only_change: var\n  during: Sat UTC\n- keep: b2:shop\n  at_least: 2";
  const { constraints, facts } = server(rules);
  expect((await takeBaseline(constraints, facts)).measurements).toEqual([]);
});
