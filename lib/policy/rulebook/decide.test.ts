import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { replayPast } from "@/lib/policy/assessment";
import { changeHost, resetPracticeHost } from "@/lib/policy/hosts";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { acceptVersion, rejectVersion } from "./decide";
import { viewVersion } from "./history";
import { rulesInForce } from "./in-force";
import { createRulebook } from "./state";

const STRICT = stating("protect: host/a");
const LAX = stating("forbid: reboot");

test("a loosening waits for an admin, who sees what it would change", async () => {
  const { ctx, admin, host, addUser, command, ended, edit, verdict, versions } =
    await openRulebook(STRICT);
  for (const text of ["rm a", "ls", "rm a"]) await ended(await command(text, host.id));
  const versionId = (await edit(LAX)).pending.id;
  expect(await verdict("rm a")).toBe("deny");

  expect(await replayPast(ctx, admin, { versionId })).toMatchObject({
    against: 1,
    checked: 2,
    changed: [{ command: "rm a", runId: 3, before: "deny", after: "ask" }],
  });
  expect(await viewVersion(ctx, versionId)).toMatchObject({
    loosened: [{ change: "removed", constraint: { kind: "protect" } }],
    tightened: [{ change: "added", constraint: { kind: "forbid" } }],
    files: [
      { hunks: [{ lines: expect.arrayContaining(["-- protect: host/a", "+- forbid: reboot"]) }] },
    ],
  });

  await expect(acceptVersion(ctx, await addUser("approver"), { versionId })).rejects.toThrow(
    "admin role",
  );
  const both = await Promise.allSettled(
    [acceptVersion, rejectVersion].map((verb) => verb(ctx, admin, { versionId })),
  );
  expect(both).toMatchObject([
    { status: "fulfilled" },
    { reason: { message: expect.stringContaining("already accepted") } },
  ]);
  expect(await verdict("rm a")).toBe("ask");
  expect(await versions()).toMatchObject([
    { status: "earlier", author: { name: "admin" }, runCount: 3 },
    {
      status: "in_force",
      author: null,
      decidedBy: { name: "admin" },
      added: 1,
      removed: 1,
      runCount: 0,
    },
  ]);
});

test("what a waiting version tightens applies meanwhile, and cites that version", async () => {
  const { at, edit, check, verdict } = await openRulebook(
    stating("protect: host/a", "allow_run: touch c"),
  );
  const { pending } = await edit(stating("protect: host/b"));
  expect((await check("rm a b")).reasons).toMatchObject([
    { file: at("AGENTS.md"), line: 4, quote: "- protect: host/a", versionId: undefined },
    {
      file: at("AGENTS.md (version 2)"),
      line: 4,
      quote: "- protect: host/b",
      versionId: pending.id,
    },
  ]);
  expect(await verdict("touch c")).toBe("ask");
});

test("a rejected text stays rejected, and a version that the disk has left cannot be accepted", async () => {
  const { ctx, admin, at, edit, look, verdict, versions } = await openRulebook(STRICT);
  await rejectVersion(ctx, admin, { versionId: (await edit(LAX)).pending.id });
  ctx.rulebook = createRulebook();
  expect(await look()).toMatchObject({ current: { number: 1 }, rejected: { number: 2 } });

  const versionId = (await edit(`${LAX}\nMore.\n`)).pending.id;
  writeFileSync(at("AGENTS.md"), STRICT);
  await expect(acceptVersion(ctx, admin, { versionId })).rejects.toThrow("withdrawn");
  expect(await verdict("rm a")).toBe("deny");
  expect((await versions()).map(({ status }) => status)).toEqual([
    "in_force",
    "rejected",
    "withdrawn",
  ]);
});

test("new rules end, renew or leave each waiting request, with no click", async () => {
  const belay = await openRulebook(stating("forbid: reboot"));
  const runs = [];
  for (const text of ["rm a", "rm b", "touch c"])
    runs.push(await belay.command(text, belay.host.id));
  const [, renewed, left] = await Promise.all(runs.map(belay.pendingApproval));
  await belay.edit(stating("forbid: reboot", "protect: host/a", "confirm: rm b"));

  expect((await belay.ended(runs[0])).steps).toMatchObject([
    { status: "denied", approval: { status: "void" } },
  ]);
  await vi.waitFor(
    async () => {
      expect((await belay.pendingApproval(runs[1])).id).not.toBe(renewed.id);
      expect((await belay.pendingApproval(runs[2])).ruleVersion).not.toBe(left.ruleVersion);
    },
    { timeout: 20_000 },
  );
  await belay.approve(runs[2]);
  const run = await belay.until(runs[2], "finished", "waiting");
  expect(run).toMatchObject({ status: "finished", steps: [{ approval: { id: left.id } }] });
  expect(run.trace.map(({ detail }) => detail)).toContain("Approved by admin");
});

test("other rules chosen in Settings apply at once, and their later loosening waits", async () => {
  const { ctx, admin, host, at, look, edit, verdict } = await openRulebook(STRICT);
  const pointAt = (rulesFile) => changeHost(ctx, admin, { ...host, hostId: host.id, rulesFile });
  mkdirSync(at("rules"));
  writeFileSync(at("rules/AGENTS.md"), LAX);
  await pointAt(at("rules/AGENTS.md"));
  expect(await verdict("rm a")).toBe("ask");

  // The folder holds the very same text. `host` still names the first file, as a stale run's would.
  await pointAt(at("rules"));
  await edit("Be careful.\n", "rules/AGENTS.md");
  await pointAt(at("rules"));
  expect(await look()).toMatchObject({ current: { number: 3 }, pending: { number: 4 } });
});

test("a reset lifts added rules only if an admin makes it", async () => {
  const { ctx, admin, practice, addUser } = await openRulebook(STRICT);
  appendFileSync(practice.rulesFile, `\n${stating("forbid: acme")}`);
  await resetPracticeHost(ctx, await addUser("approver"));
  expect((await rulesInForce(ctx, practice)).pending.loosened).toHaveLength(1);
  await resetPracticeHost(ctx, admin);
  expect((await rulesInForce(ctx, practice)).pending).toBeUndefined();
});
