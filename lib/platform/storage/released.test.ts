// lib/testing/format-1.tar.gz holds a data folder (less its practice host), a backup and a host's
// files, as release 0.1.0 (daeea50) wrote them. Its models were scripted. Never write it anew.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, existsSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { resultOfAnalysis, taskOfAnalysis } from "@/lib/agents/analyst";
import { layoutSchema } from "@/lib/agents/planner";
import { answerOf, triggersOf } from "@/lib/agents/tiers/opinions";
import { designOf } from "@/lib/insight/attention/jobs/design";
import { replyOf } from "@/lib/insight/attention/jobs/replies";
import { regressionsOf, resultOf, tailReviewOf } from "@/lib/insight/attention/results";
import { listChanges } from "@/lib/insight/changes";
import { lostOf } from "@/lib/insight/gateway/cuts";
import { listWaiting, viewRun } from "@/lib/insight/views";
import { coveredSchema } from "@/lib/operations/approvals/coverage";
import { deedsOf } from "@/lib/operations/approvals/grant-terms";
import { groupsOf } from "@/lib/operations/approvals/groups";
import { viewIncident } from "@/lib/operations/incidents";
import { annotationsOf, labelsOf } from "@/lib/operations/incidents/alerts/stored";
import { chartOf } from "@/lib/operations/incidents/chart/saved";
import { reportedOf, resultOfStep } from "@/lib/operations/runs";
import { agendaOf, citedRulesOf } from "@/lib/operations/runs/load";
import { restoreFiles } from "@/lib/operations/undo";
import { dataOf, findBulk, getJson, getList, keyOf } from "@/lib/platform/db";
import { keptFileSchema } from "@/lib/platform/machines";
import { messagesSchema } from "@/lib/platform/models";
import { moveToPostgres, withSqliteCopy } from "@/lib/platform/postgres";
import { storedAssessment } from "@/lib/policy/assessment";
import { listAudit, verifyDatabase } from "@/lib/team/audit";
import { hostIdsOf, ssoGroupsOf } from "@/lib/team/auth";
import { messageIn, messageOfEmergency } from "@/lib/team/notifications";
import { readValue } from "@/lib/team/settings";
import { viewSpend } from "@/lib/team/spend";
import { openBelay, PACKAGE_ROOT } from "@/lib/testing/belay";
import { soon } from "@/lib/testing/notifying";
import { canServePostgres } from "@/lib/testing/postgres";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { servePostgresToAll } from "@/lib/testing/shared-postgres";
import { databaseFile } from "./folder";
import { MIGRATIONS, readMigrations } from "./migrations";
import { openData } from "./open";
import { restoreBackup } from "./restore";

/** Hosts and undo copies are stored with absolute paths, so it goes back to where it was written. */
const ROOT = "/tmp/belay-format-1";
const [DATA, SHOP] = [join(ROOT, "data"), join(ROOT, "shop")];
const HEAD = { seq: 102, hash: "07ae3a2d158fa8b6ecd0583590c557259d0d6cdeb2b113187afca924048c7c9e" };
const LAST_MIGRATION = "20261229165751_ended_runs_index";

function unpack() {
  mkdirSync(ROOT);
  onTestFinished(() => rmSync(ROOT, { recursive: true }));
  execFileSync("tar", ["-xzf", join(PACKAGE_ROOT, "lib/testing/format-1.tar.gz"), "-C", ROOT]);
  // An hour later, so that nothing has expired.
  vi.useFakeTimers({
    toFake: ["Date"],
    now: new Date("2027-01-01T06:00Z"),
    shouldAdvanceTime: true,
  });
  onTestFinished(() => void vi.useRealTimers());
}

function readTables(folder) {
  const raw = new Database(databaseFile(folder));
  const names = raw.prepare(
    "SELECT name FROM sqlite_master WHERE name GLOB '[A-Z]*' AND type = 'table'",
  );
  const tables = names
    .all()
    .map(({ name }) => [name, raw.prepare(`SELECT * FROM "${name}"`).all()]);
  raw.close();
  return Object.fromEntries(tables);
}

async function expectHistory({ ctx, admin }) {
  expect(await viewRun(ctx.db, 1)).toMatchObject({
    title: "free up disk space",
    status: "stopped",
    report: "Nothing may go.",
    layout: { sections: expect.arrayContaining([expect.objectContaining({ title: "Data" })]) },
    steps: [
      { command: "ls logs", output: "app.log\n", result: { exitCode: 0 } },
      { status: "denied", assessment: { reasons: [{ line: 8, quote: "- protect: db/" }] } },
    ],
  });
  expect((await viewRun(ctx.db, 2)).steps).toMatchObject([
    {
      result: { removed: { files: 2, bytes: 11 } },
      opinions: [{ status: "agrees" }, { answer: { reason: "It is routine." } }],
    },
  ]);
  expect((await viewRun(ctx.db, 3)).steps).toMatchObject([{ note: "We need them." }]);
  expect(await viewRun(ctx.db, 5)).toMatchObject({ hookCall: { client: "Codex" } });

  const incident = await viewIncident(ctx.db, 1);
  expect(incident).toMatchObject({
    title: "DiskFull: The disk is 95% full",
    analyses: [{ result: { artifact: { claims: [{ statement: "Logs fill the disk." }] } } }],
    chart: { series: [{ name: "Disk" }, { name: "CPU" }] },
  });
  expect(incident.timeline.map(({ detail }) => detail)).toContain("Asked the shop team.");

  const { rows: changes } = await listChanges(ctx.db, { where: "production" });
  expect(changes.find(({ runId }) => runId === 2)).toMatchObject({
    outcome: "succeeded",
    isProduction: null,
  });
  expect(changes.map(({ runId }) => runId)).not.toContain(3);

  const { total } = await viewSpend(ctx, "2027-01");
  expect(total).toEqual({ calls: 87, billed: 236_500, estimated: 1_880_000 });
  const { rows } = await listAudit(ctx, admin, { before: HEAD.seq + 1 }, 1000);
  expect(rows).toHaveLength(HEAD.seq);
}

/** The chain still passes through the release's last event, and has gone on from there. */
async function expectWholeChain(folder) {
  const { fault, head, blobs } = await verifyDatabase(databaseFile(folder), HEAD);
  expect([fault, blobs.altered, blobs.absent]).toEqual([undefined, 0, 0]);
  expect(head.seq).toBeGreaterThan(HEAD.seq);
}

async function expectWorkToGoOn(belay) {
  expect(await listWaiting(belay.ctx.db)).toMatchObject([
    { step: { command: "rm draft.txt", assessment: { affectedCount: 1, undo: { files: 1 } } } },
    { step: { command: "mkdir archive" } },
  ]);
  await belay.approve(7);
  expect((await belay.ended(7)).status).toBe("finished");
  expect(existsSync(join(SHOP, "archive"))).toBe(true);

  execFileSync("truncate", ["--size=1", join(SHOP, "draft.txt")]);
  await belay.approve(4);
  expect((await belay.pendingApproval(4)).why).toContain("draft.txt has been replaced");

  await soon(() => restoreFiles(belay.ctx, belay.admin, { stepId: 3 }));
  expect(readFileSync(join(SHOP, "old/b.csv"), "utf8")).toBe("second");
}

test("an upgrade changes no stored value", async () => {
  unpack();
  const before = readTables(DATA);
  expect(before.Event).toHaveLength(HEAD.seq);
  await openData(DATA, PACKAGE_ROOT).$disconnect();
  expect(readTables(DATA)).toMatchObject(before);
});

/** How each `Json` column is read from its row. */
const READERS = {
  Step: { agenda: agendaOf, citedRules: citedRulesOf, result: resultOfStep },
  Opinion: { triggers: triggersOf, answer: answerOf },
  Measurement: {
    design: (row) => designOf(row, row.kind),
    result: (row) => row.result && resultOf(row, row.kind),
    regressions: regressionsOf,
    tailReview: tailReviewOf,
  },
  User: { ssoGroups: ssoGroupsOf },
  ApiKey: { hostIds: hostIdsOf },
  Approval: { groups: groupsOf },
  HookCall: { result: reportedOf },
  Grant: { deeds: deedsOf },
  CachedReply: { reply: replyOf },
  CutPrompt: { lost: lostOf },
  Delivery: { message: messageIn },
  Emergency: { message: messageOfEmergency },
  Incident: { chart: chartOf },
  Alert: { labels: labelsOf, annotations: annotationsOf },
  Analysis: { task: taskOfAnalysis, result: resultOfAnalysis },
  Event: { data: (row) => ({ ...dataOf(row, row.type), viaKey: keyOf(row.data) }) },
  Setting: { value: (row, db) => readValue(db, row.key) },
};

test("every Json column has a schema", () => {
  const models = readFileSync(join(PACKAGE_ROOT, "prisma/schema.prisma"), "utf8").split(/^model /m);
  const columns = models.flatMap((model) =>
    [...model.matchAll(/^ +(\w+) +Json\b/gm)].map(([, name]) => `${model.split(" ")[0]}.${name}`),
  );
  const read = Object.entries(READERS).flatMap(([table, readers]) =>
    Object.keys(readers).map((name) => `${table}.${name}`),
  );
  expect(read.sort()).toEqual(columns.sort());
});

test("every released JSON value comes out of its schema as it is stored", async () => {
  unpack();
  const db = openData(DATA, PACKAGE_ROOT);
  onTestFinished(() => db.$disconnect());
  for (const [table, readers] of Object.entries(READERS)) {
    const rows = await db[table].findMany();
    for (const [column, read] of Object.entries(readers))
      for (const row of rows) expect(await read(row, db), table).toEqual(row[column]);
  }

  const digestsOf = async (type, field) =>
    (await db.event.findMany({ where: { type } })).map(({ data }) => data[field]);
  const records = [
    [getJson, storedAssessment, await digestsOf("guard.checked", "assessmentDigest")],
    [getJson, layoutSchema, await digestsOf("prompt.packed", "layoutDigest")],
    [getJson, messagesSchema, await digestsOf("model.started", "promptDigest")],
    [getList, coveredSchema, (await db.approval.findMany()).map((it) => it.affectedDigest)],
    [getList, keptFileSchema, (await db.undo.findMany()).map((it) => it.listDigest)],
  ];
  for (const [get, schema, digests] of records) {
    expect(digests).not.toEqual([]);
    for (const digest of digests)
      expect(await get(db, digest, schema)).toEqual(JSON.parse(await findBulk(db, digest)));
  }
});

test("a released data folder opens whole, and its approvals and its undo copy can be used", async () => {
  unpack();
  const belay = await openBelay({ dataDir: DATA });
  await expectHistory(belay);
  await expectWorkToGoOn(belay);
  await belay.close();
  await expectWholeChain(DATA);
});

test("a released backup is restored whole, with what waited in it cancelled", async () => {
  unpack();
  const dataDir = join(ROOT, "restored");
  restoreBackup(join(ROOT, "backup"), dataDir, readMigrations(PACKAGE_ROOT));
  const belay = await openBelay({ dataDir });
  await expectHistory(belay);
  expect((await belay.ended(4)).steps).toMatchObject([
    { command: "rm draft.txt", status: "cancelled" },
  ]);
  await belay.close();
  await expectWholeChain(dataDir);
});

describe.skipIf(!canServePostgres())("on PostgreSQL", () => {
  const { newDatabase } = servePostgresToAll();

  test("the released schema is upgraded with all that is in it", async () => {
    unpack();
    const released = scratchFolder();
    for (const [database, folder] of Object.entries(MIGRATIONS)) {
      for (const { name } of readMigrations(PACKAGE_ROOT, database).filter(
        (it) => it.name <= LAST_MIGRATION,
      ))
        cpSync(join(PACKAGE_ROOT, folder, name), join(released, folder, name), { recursive: true });
    }
    const place = { url: await newDatabase(), dataDir: DATA };
    await moveToPostgres({ ...place, packageRoot: released });

    const belay = await openBelay({ dataDir: DATA, env: { DATABASE_URL: place.url } });
    await expectHistory(belay);
    await expectWorkToGoOn(belay);
    await belay.close();
    await withSqliteCopy({ ...place, packageRoot: PACKAGE_ROOT }, expectWholeChain);
  });
});
