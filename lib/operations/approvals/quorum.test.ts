import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { listRecent } from "@/lib/insight/views";
import { changeUser } from "@/lib/operations/access";
import { migrate, openDatabase, readMigrations } from "@/lib/platform/storage";
import { listAudit } from "@/lib/team/audit";
import { setPaused } from "@/lib/team/settings";
import { PACKAGE_ROOT } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { openTeam } from "@/lib/testing/team";
import { findLapse } from "./binding";
import { breakGlass, reject } from "./decide";
import { findShortage, listCandidates } from "./policy";
import { resubmit } from "./resubmit";
import { readTally } from "./tally";

const TWO = { quorum: 2, highRiskQuorum: 2 };

test("three people approving at once make one execution, and the third is told", async () => {
  const { ctx, admin, ada, bo, ask, ended, at } = await openTeam(TWO);
  const { runId, yes } = await ask("echo once >> log.txt");
  const results = await Promise.allSettled([yes(ada), yes(bo), yes(admin)]);
  expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    expect.stringContaining("already approved"),
  ]);
  await ended(runId);
  expect(readFileSync(at("log.txt"), "utf8")).toBe("once\n");
  expect(await ctx.db.vote.count()).toBe(2);
});

test("the quorum goes by risk, counts a person once, and keeps a copy if anyone asks", async () => {
  const { ctx, admin, ada, ask, ended } = await openTeam({ highRiskQuorum: 2 });
  const ordinary = await ask("touch b.txt");
  await ordinary.yes(ada);
  expect((await ended(ordinary.runId)).status).toBe("finished");

  const { runId, approvalId, yes } = await ask("rm a.txt");
  await expect(yes(admin, { confirmation: "" })).rejects.toThrow("Type the host's name");
  await yes(admin, { keepCopy: "true" });
  await expect(yes(admin)).rejects.toThrow("You have approved this");
  expect((await readTally(ctx.db, approvalId)).missing).toBe(1);
  await yes(ada, { keepCopy: "false" });
  const { steps, trace } = await ended(runId);
  expect(steps).toMatchObject([{ status: "succeeded", undo: { files: 1 } }]);
  expect(trace.filter(({ name }) => /Vote|Approval/.test(name)).map((it) => it.detail)).toEqual([
    "Approved by ada",
    "Yes from admin, who started the run (solo mode), before Verify and Review had answered. 1 more needed",
    "Yes from ada, before Verify and Review had answered",
  ]);
});

test("neither the requester nor the unnamed may approve, and one no ends it", async () => {
  const policy = { ...TWO, soloMode: false, approverIds: ["admin", "ada"] };
  const { ctx, admin, ada, bo, ask, ended, at } = await openTeam(policy);
  const { runId, approvalId, yes } = await ask("rm a.txt");
  await expect(yes(admin)).rejects.toThrow("solo mode is off");
  await expect(yes(bo)).rejects.toThrow("not among the people");
  await yes(ada);
  await reject(ctx, bo, { approvalId, reason: "No." });
  expect((await ended(runId)).status).toBe("stopped");
  expect(existsSync(at("a.txt"))).toBe(true);
});

test("someone else's requeue does not let a person approve their own command", async () => {
  const { ctx, ada, ask, pendingApproval } = await openTeam({ soloMode: false });
  const first = await pendingApproval((await ask("rm a.txt")).runId);
  const again = await pendingApproval(await resubmit(ctx, ada, { stepId: first.stepId }));
  expect((await readTally(ctx.db, again.id)).awaited).toMatchObject([{ id: "bo" }]);

  const edit = { stepId: again.stepId, command: "rm -v a.txt" };
  const edited = await pendingApproval(await resubmit(ctx, ada, edit));
  expect((await readTally(ctx.db, edited.id)).barred).toEqual(["ada"]);
});

test("a lapsed vote is not counted, and a lowered quorum starts nothing by itself", async () => {
  const { ctx, admin, ada, bo, ask, ended, setPolicy } = await openTeam(TWO);
  const { runId, approvalId, yes } = await ask("rm a.txt");
  await yes(ada);
  await changeUser(ctx, admin, { userId: ada.id, role: "viewer" });
  await yes(bo);
  await setPolicy({ quorum: 1, highRiskQuorum: 1 });
  expect((await ctx.db.approval.findUnique({ where: { id: approvalId } })).status).toBe("pending");
  await yes(bo);
  const { status, steps } = await ended(runId);
  expect(status).toBe("finished");
  expect(steps[0].approval.votes).toMatchObject([{ userId: "bo" }]);
  expect(await listRecent(ctx.db)).toMatchObject([{ by: "bo" }]);
  expect((await listAudit(ctx, admin, {})).rows.map(({ detail }) => detail)).toContain(
    "The approval of ada no longer counted.",
  );
});

test.each([
  ["ada may no longer", { approverIds: ["admin", "bo"] }],
  ["admin may no longer", { soloMode: false }],
  ["needs more people", { highRiskQuorum: 3 }],
])("an approved command is asked anew, with no votes: %s", async (why, change) => {
  const { ctx, admin, ada, ask, setPolicy, pendingApproval, at } = await openTeam(TWO);
  const { runId, yes } = await ask("rm a.txt");
  await setPaused(ctx, admin, true);
  await yes(admin);
  await yes(ada);
  await setPolicy(change);
  await setPaused(ctx, admin, false);
  expect(await pendingApproval(runId)).toMatchObject({
    why: expect.stringContaining(why),
    votes: [],
  });
  expect(existsSync(at("a.txt"))).toBe(true);
});

test("breaking the glass needs a reason, is on record, and lapses with the admin", async () => {
  const team = await openTeam({ ...TWO, soloMode: false, approverIds: ["ada", "bo"] });
  const { ctx, admin } = team;
  const { runId, approvalId } = await team.ask("rm a.txt");
  const input = { approvalId, confirmation: "scratch", reason: "Disk full" };
  await expect(breakGlass(ctx, admin, { ...input, reason: " " })).rejects.toThrow("is empty");
  await expect(breakGlass(ctx, admin, { ...input, confirmation: "" })).rejects.toThrow("high risk");

  const leaver = await team.addUser("admin", "leaver");
  await setPaused(ctx, admin, true);
  await breakGlass(ctx, leaver, input);
  await changeUser(ctx, admin, { userId: leaver.id, role: "approver" });
  await setPaused(ctx, admin, false);
  const again = await team.pendingApproval(runId);
  expect(again.why).toContain("no longer an admin");

  await breakGlass(ctx, admin, { ...input, approvalId: again.id });
  const { status, trace } = await team.ended(runId);
  expect(status).toBe("finished");
  expect(trace.map(({ detail }) => detail)).toContainEqual(
    expect.stringMatching(/^admin went past the quorum.*: Disk full/),
  );
});

test("a quorum that cannot be met is refused, or warned of", async () => {
  const { ctx, admin, ada, host, setPolicy } = await openTeam({ approverIds: ["ada"] });
  await expect(setPolicy({ ...TWO, approverIds: ["bo"] })).rejects.toThrow("only 1 person");
  await expect(setPolicy({ quorum: 2 })).rejects.toThrow("fewer people");
  await expect(setPolicy({ approverIds: ["nobody"] })).rejects.toThrow("can be named");
  expect(await ctx.db.approver.findMany()).toMatchObject([{ userId: "ada" }]);

  const shortage = async (policy) => findShortage(policy, await listCandidates(ctx.db, host.id));
  expect(await shortage(host)).toBeUndefined();
  expect(await shortage({ ...host, soloMode: false })).toContain("can never be approved");
  await changeUser(ctx, admin, { userId: ada.id, disabled: "true" });
  expect(await shortage(host)).toContain("nobody may approve");
});

test("after an upgrade one yes is enough, and one already given still holds", async () => {
  const file = join(scratchFolder(), "belay.db");
  const migrations = readMigrations(PACKAGE_ROOT);
  const raw = new Database(file);
  migrate(
    raw,
    migrations.slice(
      0,
      migrations.findIndex(({ name }) => /team_approvals/.test(name)),
    ),
  );
  const now = "'2026-01-01T00:00:00.000+00:00'";
  raw.exec(`
    INSERT INTO Host (name, kind, cwd, rulesFile) VALUES ('web-1', 'local', '/srv', '/srv/AGENTS.md');
    INSERT INTO User (id, name, email, role, updatedAt) VALUES ('u', 'Ada', 'a@example.com', 'approver', ${now});
    INSERT INTO Run (kind, title, status, hostId, requesterId, searchText) VALUES ('task', 't', 'waiting', 1, 'u', 't');
    INSERT INTO Step (runId, position, status, command) VALUES (1, 1, 'awaiting', 'rm a');
    INSERT INTO Approval (stepId, binding, ruleVersion, risk, assessmentDigest, affectedDigest, why, expiresAt, status, decidedById, decidedAt) VALUES
      (1, '', '', 60, '', '', '', ${now}, 'pending', NULL, NULL),
      (1, '', '', 60, '', '', '', ${now}, 'approved', 'u', ${now}),
      (1, '', '', 60, '', '', '', ${now}, 'rejected', 'u', ${now});`);
  const rows = () =>
    ["Host", "Step", "Approval"].map((it) => raw.prepare(`SELECT * FROM ${it}`).all());
  const before = rows();

  const db = openDatabase(file, migrations);
  onTestFinished(() => db.$disconnect());
  expect(rows()).toMatchObject(before);
  expect(await readTally(db, 1)).toMatchObject({ missing: 1, awaited: [{ id: "u" }] });
  expect(await db.vote.findMany()).toMatchObject([{ approvalId: 2, userId: "u" }]);
  expect(await findLapse(db, await db.approval.findUnique({ where: { id: 2 } }))).toBeUndefined();
});
