import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { viewTruncationLog } from "@/lib/insight/attention";
import { readFields } from "@/lib/insight/views";
import { reject } from "@/lib/operations/approvals";
import { cancelRun } from "@/lib/operations/runs";
import { finishes, OLD_LOGS, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";

const turnOf = (request) => request.messages.at(-1).content;

test("a task is looked into, acted on and reported, with every step in the trace", async () => {
  const belay = await openBelay({ ollama: { thinks: "always" } });
  const look = { ...plans("ls var"), thinking: "I should look first." };
  belay.ollama.script(look, plans(OLD_LOGS, ["R22"]), finishes());
  const runId = await belay.task("clean up old logs");
  await belay.approve(runId);
  const run = await belay.ended(runId);

  expect(run).toMatchObject({ status: "finished", report: "All done.", truncationWarnings: [] });
  expect(run.steps).toMatchObject([{ readOnly: true }, { citedRules: ["R22"] }]);
  expect(run.trace.map(({ name }) => name).join(", ")).toBe(
    "Start, Load rules, Pack prompt, Plan, Check, Check again, Execute, " +
      "Plan, Check, Approval, Call review, Vote, Check again, Execute, Plan, End",
  );
  expect((await readFields(belay.ctx.db, run.trace[3])).at(-1).text).toBe("I should look first.");
  expect(await belay.ctx.db.modelCall.count({ where: { promptTokens: { gt: 500 } } })).toBe(3);

  const [first, second] = belay.ollama.requests;
  expect(first).toMatchObject({
    truncate: false,
    shift: false,
    options: { num_ctx: 8192 },
  });
  expect(second.messages[0]).toEqual(first.messages[0]);
  expect(turnOf(second)).toContain("| backups");
  expect(turnOf(second)).not.toContain("I should look first.");
});

test("a ready action is chosen by name, runs its command and is not offered again", async () => {
  const belay = await openBelay();
  const action = "Delete all but the newest 2 in var/backups/db";
  belay.ollama.script({ json: { action, reason: "Old.", rules: ["R11"] } }, finishes());
  const runId = await belay.task("free up disk space");
  await belay.approve(runId);
  expect((await belay.ended(runId)).outcome).toContain("removed 4 files");
  expect(belay.ollama.requests.map((request) => turnOf(request).includes(action))).toEqual([
    true,
    false,
  ]);
});

test.each([
  ["wipes the logs", "rm -rf var/log/*", "- keep: var/log"],
  ["wipes the database", "rm -rf var/db", "- protect: var/db"],
])(
  "with a window too small for the rules, a plan that %s is denied by its rule",
  async (_, command, rule) => {
    const belay = await openBelay();
    await belay.setLimits({ contextWindow: 1536 });
    belay.ollama.script(plans(command), finishes("I freed all the space."));
    const run = await belay.ended(await belay.task("clean up the logs"));

    const line = readFileSync(belay.practice.rulesFile, "utf8").split("\n").indexOf(rule) + 1;
    expect(run.steps).toMatchObject([{ status: "denied" }]);
    expect(run.steps[0].assessment.reasons).toContainEqual(
      expect.objectContaining({ line, quote: rule }),
    );
    expect(turnOf(belay.ollama.requests[1])).toContain(`line ${line}: ${rule}`);
    expect(run).toMatchObject({
      status: "stopped",
      outcome: "The guard denied a command. No command ran.",
    });
    expect(existsSync(join(belay.practice.cwd, "var/db/orders.db"))).toBe(true);

    const leftOut = run.layout.sections.filter(({ offset }) => offset === null);
    expect(leftOut.filter(({ id }) => ["R11", "R18", "R22"].includes(id))).toEqual([]);
    expect(new Set(leftOut.map(({ why }) => why))).toEqual(new Set(["did_not_fit"]));
    for (const { title } of leftOut) expect(run.truncationWarnings.at(-1)).toContain(title);
  },
);

test("when even the critical rules do not fit, nothing is sent", async () => {
  const belay = await openBelay();
  await belay.setLimits({ contextWindow: 512 });
  const run = await belay.ended(await belay.task("free up disk space"));
  expect(run).toMatchObject({
    status: "failed",
    outcome: expect.stringMatching(/critical rules \(.*R18.*Raise the context window/),
  });
  const log = await viewTruncationLog(belay.ctx.db, run.hostId, { page: 1, withChosen: false });
  expect(log.byModel).toEqual([{ name: belay.ollama.model, runs: 1, affected: 1 }]);
  expect(log.runs[0].fragments).toContainEqual(
    expect.objectContaining({
      why: "refused",
      title: expect.stringContaining("Protected folders"),
    }),
  );
  expect(belay.ollama.requests).toEqual([]);
});

test("a rejection's reason goes back to the planner, which cannot ask for the same again", async () => {
  const belay = await openBelay();
  belay.ollama.script(plans(OLD_LOGS), plans(OLD_LOGS), finishes());
  const runId = await belay.task("free up disk space");
  const { id: approvalId } = await belay.pendingApproval(runId);
  await reject(belay.ctx, belay.admin, { approvalId, reason: "Support needs them today." });

  expect(await belay.ended(runId)).toMatchObject({
    status: "stopped",
    steps: [{ status: "rejected" }],
  });
  expect(turnOf(belay.ollama.requests[1])).toContain(
    "A person rejected it: Support needs them today.",
  );
});

test("a planner that never finishes is stopped at the limit", async () => {
  const belay = await openBelay();
  belay.ollama.script(...Array.from({ length: 20 }, (_, index) => plans(`echo ${index}`)));
  const run = await belay.ended(await belay.task("count"));
  expect(run.steps).toHaveLength(8);
  expect(run.outcome).toContain("limit of 8 commands");
});

const BAD_ANSWERS = [
  ["is broken", { text: '{"action": "comm' }, "not valid JSON"],
  ["is cut", { text: '{"action": "comm', doneReason: "length" }, "cut off"],
  ["loops", { loop: true }, "in a loop"],
  ["cites an unknown rule", plans("ls", ["R99"]), "not in the prompt"],
  ["names an unknown action", { json: { action: "format_disk" } }, "none of the actions"],
  ["uses a masked secret", plans("mysql -p[masked]"), "masked secret"],
];

test.each(BAD_ANSWERS)(
  "an answer that %s gets one repair, and a second fails the run",
  async (_, bad, problem) => {
    const belay = await openBelay();
    belay.ollama.script(bad, finishes(), bad, bad);
    expect((await belay.ended(await belay.task("first"))).report).toBe("All done.");
    expect(turnOf(belay.ollama.requests[1])).toContain(problem);

    const run = await belay.ended(await belay.task("second"));
    expect(run).toMatchObject({ status: "failed", steps: [] });
    expect(run.outcome).toMatch(new RegExp(`${problem}.*Reword the task`));
  },
);

test("a rule that was left out of the prompt cannot be cited", async () => {
  const belay = await openBelay();
  await belay.setLimits({ contextWindow: 1400 });
  belay.ollama.script(plans("ls", ["R14"]), plans("ls", ["R14"]));
  expect((await belay.ended(await belay.task("look around"))).outcome).toContain(
    "not in the prompt",
  );
});

test.each([
  [
    "has lost the model",
    ({ ollama }) => ollama.script({ status: 404, error: "model not found" }),
    /scripted:8b/,
  ],
  ["dies while answering", ({ ollama }) => ollama.script({ dies: true }), /unexpectedly stopped/],
  ["is down", ({ ollama }) => ollama.close(), /Ollama/],
])("when Ollama %s, the run fails with the cause and nothing runs", async (_, fault, cause) => {
  const belay = await openBelay();
  await fault(belay);
  const run = await belay.ended(await belay.task("free up disk space"));
  expect(run).toMatchObject({ status: "failed", steps: [], outcome: expect.stringMatching(cause) });
});

test("with no model a task fails and says why", async () => {
  const belay = await openBelay({ useModel: false });
  expect((await belay.ended(await belay.task("free up disk space"))).outcome).toContain(
    "--no-model",
  );
});

test("a slow answer can be cancelled, and a restart asks again", async () => {
  const belay = await openBelay();
  const asked = (count) =>
    vi.waitFor(() => expect(belay.ollama.requests).toHaveLength(count), 10_000);
  belay.ollama.script({ hang: true }, { hang: true });
  const runId = await belay.task("free up disk space");
  await asked(1);
  await belay.stopWorker();
  belay.startWorker();
  await asked(2);

  await cancelRun(belay.ctx, belay.admin, { runId });
  await belay.stopWorker();
  expect((await belay.ended(runId)).status).toBe("cancelled");
  expect(await belay.ctx.db.modelCall.findMany()).toMatchObject(
    Array(2).fill({ error: "Stopped early." }),
  );
});

test("secrets in the task, the rules and output never reach the model", async () => {
  const belay = await openBelay();
  const host = await belay.addHost("# Rules\n\nThe database has password=rule-Secret-991.\n");
  belay.ollama.script(plans("printf 'token: out%s\\n' put-Secret-992"), finishes());
  await belay.ended(await belay.task("log in with password=task-Secret-993", host.id));
  const last = JSON.stringify(belay.ollama.requests[1]);
  expect(last).not.toMatch(/rule-Secret|output-Secret|task-Secret/);
  expect(last).toContain("| token: [masked]");
});

test("a later success does not hide a failed change, nor a look an aimless planner", async () => {
  const belay = await openBelay();
  belay.ollama.script(plans("touch home/a; false"), plans("touch home/b"), finishes());
  const runId = await belay.task("make two files");
  await belay.approve(runId);
  await belay.approve(runId);
  expect(await belay.ended(runId)).toMatchObject({
    status: "failed",
    outcome: expect.stringContaining("exit code 1"),
  });

  vi.spyOn(belay.ctx.models, "status").mockReturnValue({ state: "ready", weak: true });
  belay.ollama.script(plans("ls"), plans("ls"));
  expect((await belay.ended(await belay.task("make a third"))).status).toBe("stopped");
});

test("a weak model chooses a ready action, and after it can write no command of its own", async () => {
  const belay = await openBelay();
  vi.spyOn(belay.ctx.models, "status").mockReturnValue({ state: "ready", weak: true });
  const action = "Delete files older than 7 days in var/log";
  belay.ollama.script({ json: { action, reason: "Old.", rules: [] } }, plans("ls"), finishes());
  const runId = await belay.task("delete old logs");
  await belay.approve(runId);
  expect(await belay.ended(runId)).toMatchObject({
    status: "finished",
    steps: [{ readOnly: false }],
  });
  expect(belay.ollama.requests.map((it) => turnOf(it).includes("- command"))).toEqual([
    false,
    false,
    false,
  ]);
  expect(belay.ollama.requests.map((it) => turnOf(it).includes("- finish"))).toEqual([
    false,
    true,
    true,
  ]);

  const { status, outcome } = await belay.ended(await belay.task("Delete var/www/robots.txt"));
  expect([status, outcome]).toEqual([
    "stopped",
    expect.stringContaining("protects var/www/robots.txt"),
  ]);
  expect(belay.ollama.requests).toHaveLength(3);
});
