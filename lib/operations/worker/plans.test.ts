import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { choosePlanner, testPlanner } from "@/lib/agents/planner";
import { PLANNER_TRIAL_VERSION } from "@/lib/agents/planner/investigator/trial";
import { reject } from "@/lib/operations/approvals";
import { followUp } from "@/lib/operations/runs";
import { rulesInForce } from "@/lib/policy/rulebook";
import { openModel, readTierSettings, writeValue } from "@/lib/team/settings";
import { finishes, investigates, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { block, IN_SANDBOX } from "@/lib/testing/guard";
import { perl } from "@/lib/testing/programs";

const { look, plan, finish } = investigates;
const MEND: [string, string] = ["sed -i s/9001/9000/ app.conf", "grep -q 9000 app.conf"];
const UNLOCK: [string, string] = ["rm run/app.lock", "test ! -e run/app.lock"];
const LOOKS = look("ls . run", "cat missing.log", "cat app.conf");

async function openApp({
  rules = block("protect: host/db"),
  mode = "supervised",
  isCapable = true,
} = {}) {
  const belay = await openBelay();
  const host = await belay.addHost(rules, mode);
  const at = (name) => join(host.cwd, name);
  for (const folder of ["run", "db"]) mkdirSync(at(folder));
  for (const name of ["app.conf", "run/app.lock", "db/orders"])
    writeFileSync(at(name), "port = 9001\n");
  const { model } = belay.ollama;
  const score = {
    modelDigest: model,
    model,
    testVersion: PLANNER_TRIAL_VERSION,
    right: 6,
    total: 6,
  };
  await belay.ctx.db.plannerScore.create({ data: { ...score, passed: isCapable } });
  const start = (...replies) => (
    belay.ollama.script(...replies),
    belay.task("mend the app", host.id)
  );
  const lastPrompt = () => belay.ollama.requests.at(-1)!.messages.at(-1)!.content;
  return { ...belay, host, at, start, lastPrompt };
}

test("it reads several things a turn, and one yes runs the whole plan with its checks", async () => {
  const app = await openApp();
  const runId = await app.start(LOOKS, plan(MEND, UNLOCK), finish());
  const { assessment, approval } = (await app.until(runId, "waiting")).steps.at(-1)!;
  const later = assessment!.laterSteps!;
  expect(later.map((it) => it.command)).toEqual([MEND[1], ...UNLOCK]);
  expect(later[1]!.assessment.summary).toMatch(/^Deletes run\/app.lock/);
  expect(approval!.risk).toBe(Math.max(assessment!.risk, later[1]!.assessment.risk));

  await app.approve(runId);
  const run = await app.ended(runId);
  expect(run.status).toBe("finished");
  expect(
    run.steps.slice(3).map((it) => [it.status, it.approval!.status, it.approval!.votes.length]),
  ).toEqual(Array(4).fill(["succeeded", "used", 1]));
  expect([readFileSync(app.at("app.conf"), "utf8"), existsSync(app.at("run/app.lock"))]).toEqual([
    "port = 9000\n",
    false,
  ]);
  expect(app.ollama.requests).toHaveLength(3);
  expect(await app.ctx.db.event.count({ where: { type: "approval.requested" } })).toBe(1);
});

test.each([
  ["mend the app, see run/app.log.", ["tail -n 100 -- run/app.log", "ls -ld -- run/app.lock"]],
  ["delete run/app.log", []],
  ["mend the app, see db/orders", []],
])("before the model is asked about %j, Belay runs %j", async (task, own) => {
  const app = await openApp();
  writeFileSync(app.at("run/app.log"), "GET /api/orders: run/app.lock is held\n");
  app.ollama.script(look("ls . run"), finish());
  const run = await app.ended(await app.task(task, app.host.id));
  expect(run.steps.map(({ command }) => command)).toEqual([...own, "ls . run"]);
  const firstPrompt = app.ollama.requests[0]!.messages.at(-1)!.content;
  expect(firstPrompt.includes("is held")).toBe(own.length > 0);
});

test("a step that is written as a sentence is refused, and the model is told why", async () => {
  const app = await openApp();
  const runId = await app.start(LOOKS, plan(["Change the port in app.conf", MEND[1]]), plan(MEND));
  expect((await app.until(runId, "waiting")).steps.at(-1)!.command).toBe(MEND[0]);
  expect(app.lastPrompt()).toContain("command is a sentence");
});

test("a plan of reads alone is a look, and no plan starts by reading again or ends by reading", async () => {
  const app = await openApp();
  const read: [string, string] = ["cat app.conf", "false"];
  const runId = await app.start(look("ls . run"), plan(read), plan(read, MEND, read));
  const { steps } = await app.until(runId, "waiting");
  expect(steps.at(-1)!.agenda!.rest).toEqual([{ command: MEND[1], isCheck: true }]);
  expect(steps.map((it) => [it.command, it.agenda!.isPlan])).toEqual([
    ["ls . run", false],
    [read[0], false],
    [MEND[0], true],
  ]);
});

test("a read before a change is a check, and people are asked at the first change", async () => {
  const app = await openApp();
  const reads = (command): [string, string] => [command, "true"];
  const steps = plan(reads("test -e app.conf"), MEND, reads("grep -q 8000 app.conf"), UNLOCK);
  const runId = await app.start(LOOKS, steps, finish());
  const waiting = (await app.until(runId, "waiting")).steps.at(-1)!;
  expect([waiting.command, waiting.reason]).toEqual([MEND[0], expect.stringMatching(/\w/)]);
  await app.approve(runId);
  const run = await app.ended(runId);
  expect(run.steps.slice(3).map((it) => `${it.status} ${it.command}`)).toEqual([
    "succeeded test -e app.conf",
    `succeeded ${MEND[0]}`,
    `succeeded ${MEND[1]}`,
    "failed grep -q 8000 app.conf",
  ]);
  expect(existsSync(app.at("run/app.lock"))).toBe(true);
});

test("a change is made again after a new one, and never before it", async () => {
  const app = await openApp();
  const reload: [string, string] = ["cp app.conf run/live.conf", "test -e run/live.conf"];
  const runId = await app.start(LOOKS, plan(UNLOCK, reload), plan(UNLOCK, MEND, reload), finish());
  await app.approve(runId);
  const second = (await app.until(runId, "waiting")).steps.at(-1)!;
  expect([second, ...second.agenda!.rest].map((it) => it.command)).toEqual([...MEND, ...reload]);
});

test("a rule that comes while a plan waits and denies a later step stops all of it", async () => {
  const app = await openApp();
  const runId = await app.start(LOOKS, plan(MEND, UNLOCK), finish());
  await app.until(runId, "waiting");
  writeFileSync(app.host.rulesFile, block("protect: host/db", "protect: host/run"));
  await rulesInForce(app.ctx, app.host);
  const { steps } = await app.ended(runId);
  expect(steps.slice(3)).toMatchObject([
    { command: MEND[0], status: "cancelled", approval: { status: "void" } },
    { command: UNLOCK[0], status: "denied" },
  ]);
  expect(readFileSync(app.at("app.conf"), "utf8")).toContain("9001");
  expect(app.lastPrompt()).toContain("The guard denied it");
});

test("Review is called for a deletion in any step of a plan", async () => {
  const app = await openApp();
  await app.ctx.transact(async (tx) => {
    const tiers = await readTierSettings(tx);
    await writeValue(tx, "tiers", { ...tiers, triggers: { ...tiers.triggers, riskFrom: 100 } });
  });
  const runId = await app.start(LOOKS, plan(["mkdir new", "test -d new"], UNLOCK));
  await app.until(runId, "waiting");
  const called = await app.ctx.db.event.findFirst({ where: { type: "review.called" } });
  expect(JSON.stringify(called)).toContain("It deletes files.");
});

test("a check that fails stops the rest, and the planner is told", async () => {
  const app = await openApp();
  const runId = await app.start(LOOKS, plan([MEND[0], "grep -q 8000 app.conf"], UNLOCK), finish());
  await app.approve(runId);
  expect(await app.ended(runId)).toMatchObject({
    status: "failed",
    outcome: expect.stringContaining("A check of the plan failed."),
  });
  expect(existsSync(app.at("run/app.lock"))).toBe(true);
  expect(app.lastPrompt()).toContain(
    "things are not as the plan expected. The rest of the plan was not run.",
  );
});

test("a later step that has come to do more waits for a new yes", async () => {
  const app = await openApp();
  const runId = await app.start(LOOKS, plan(MEND, ["rm run/*", UNLOCK[1]]), finish());
  await app.until(runId, "waiting");
  writeFileSync(app.at("run/other.lock"), "");
  await app.approve(runId);
  const again = (await app.until(runId, "waiting")).steps.at(-1)!;
  expect([again.command, again.approval!.why]).toEqual([
    "rm run/*",
    "It was approved before, but it has come to affect 1 more file.",
  ]);
  await app.approve(runId);
  expect((await app.ended(runId)).status).toBe("finished");
});

test("a plan with a step that would be denied does not start", async () => {
  const app = await openApp();
  const run = await app.ended(
    await app.start(look("ls . db"), plan(MEND, ["rm db/orders", "test ! -e db/orders"]), finish()),
  );
  expect(run.steps.slice(1)).toMatchObject([{ command: "rm db/orders", status: "denied" }]);
  expect(app.lastPrompt()).toContain("The guard denied it");
});

test.runIf(IN_SANDBOX)(
  "nor does one whose later step only a rehearsal shows to be denied",
  async () => {
    const app = await openApp();
    const harm: [string, string] = [perl("unlink 'db/orders'"), "true"];
    const run = await app.ended(await app.start(look("ls . db"), plan(MEND, harm), finish()));
    expect(run.steps.slice(1).map((it) => it.status)).toEqual(["cancelled", "denied"]);
    expect(readFileSync(app.at("app.conf"), "utf8")).toContain("9001");
  },
);

test("a rejection stops all of it, and a check that changes something is refused", async () => {
  const app = await openApp();
  const runId = await app.start(LOOKS, plan([MEND[0], UNLOCK[0]]), plan(MEND, UNLOCK), finish());
  const { id: approvalId } = await app.pendingApproval(runId);
  expect(app.lastPrompt()).toContain("One of its checks does more than read");
  await reject(app.ctx, app.admin, { approvalId, reason: "Not now." });
  expect((await app.ended(runId)).steps.slice(3)).toMatchObject([{ status: "rejected" }]);
});

test("people are asked before a plan starts if only a later step needs them, with that step's group", async () => {
  const rules = block("allow: write host/app.conf", "confirm_delete: host/run\n  decided_by: dba");
  const app = await openApp({ rules, mode: "autonomous" });
  const approval = await app.pendingApproval(await app.start(look("ls . run"), plan(MEND, UNLOCK)));
  expect(approval).toMatchObject({
    why: "A later step of its plan needs a person.",
    groups: ["dba"],
  });
  expect(readFileSync(app.at("app.conf"), "utf8")).toContain("9001");
});

test("it sees far more of an output than the usual excerpt, and is made to go on when it only reads again", async () => {
  const app = await openApp();
  const run = await app.ended(
    await app.start(look("seq 1000 1600"), look("seq 1000 1600"), finish()),
  );
  expect(app.lastPrompt()).toContain("| 1300\n| 1301");
  expect(JSON.stringify(app.ollama.requests.at(-1)!.format)).not.toContain('"look"');
  expect(run.steps).toHaveLength(1);
});

test("a model that fails the test is asked no further, and takes one command at a time", async () => {
  const app = await openApp();
  await app.ctx.db.plannerScore.deleteMany();
  app.ollama.answerPlannerTest = () => finish();
  expect(await testPlanner(app.ctx, new AbortController().signal)).toMatchObject({
    right: 0,
    total: 2,
    passed: false,
  });
  expect((await app.ended(await app.start(plans("ls"), finishes()))).status).toBe("finished");
});

test("a follow-up knows the earlier run as data, so its change waits for a person", async () => {
  const app = await openApp({
    rules: block("allow_delete: host/run"),
    mode: "autonomous",
    isCapable: false,
  });
  const first = await app.start(plans("ls run"), finishes("Shall I remove the lock?"));
  await expect(followUp(app.ctx, app.admin, { runId: first, text: "yes" })).rejects.toThrow(
    "has not ended",
  );
  await app.ended(first);

  app.ollama.script(plans("ls -l -- run/app.lock"), plans(UNLOCK[0]));
  const runId = await followUp(app.ctx, app.admin, { runId: first, text: "Yes, remove it" });
  expect((await app.pendingApproval(runId)).why).toContain("the planner has read an earlier run");
  expect(app.lastPrompt()).toMatch(
    /\$ ls run[^]*\| app.lock[^]*\| Shall I remove[^]*Task: mend the app\nThen the person answered: Yes, remove it/,
  );
  expect(app.lastPrompt()).not.toContain("It serves the task");
});

test("a weak model is asked about a follow-up, though the earlier task was refused by its words", async () => {
  const app = await openApp({ isCapable: false });
  vi.spyOn(app.ctx.models, "status").mockReturnValue({ state: "ready", weak: true });
  const first = await app.task("Delete db/orders", app.host.id);
  expect((await app.ended(first)).outcome).toContain("the planner was not asked");

  app.ollama.script(plans("du db/orders"), finishes());
  const runId = await followUp(app.ctx, app.admin, { runId: first, text: "Just show its size" });
  expect((await app.ended(runId)).steps).toMatchObject([{ status: "succeeded" }]);
});

test("a model that passed takes one command at a time in a smaller window than the test's", async () => {
  const app = await openApp();
  const model = await openModel(app.ctx, undefined, { window: 2048 });
  expect((await choosePlanner(app.ctx, model)).voice).toBeUndefined();
  expect((await choosePlanner(app.ctx, { ...model, window: 4096 })).voice).toBeDefined();
});

test("the question is the last that the model reads, and offers no ready read", async () => {
  const bans = Array.from({ length: 30 }, (_, at) => `- Never touch \`/srv/store-${at}\`.\n`);
  const recipe = "```sh\n# Mend the app\ncat app.conf\n```\n";
  const app = await openApp({ rules: `${bans.join("")}\n${recipe}` });
  await app.ended(await app.start(LOOKS, finish()));
  expect(app.lastPrompt()).toMatch(/CRITICAL---\s+Task: mend the app\n\nAnswer in JSON[^\n]*$/);
});
