import { expect, test } from "vitest";
import { OLD_LOGS, finishes, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { openPlanning } from "@/lib/testing/transcript";

const kindsOf = ({ health }) =>
  health.turns.flatMap(({ signals }) => signals.map(({ kind }) => kind));

test.each([
  ["repeat", "look around", ["ls", "ls"]],
  [
    "drift",
    "find the error",
    ["grep -c ERR logs/old", "grep -ci ERR logs/old", "grep -cw ERR logs/old"],
  ],
  ["no_progress", "look around", ["false", "true", "grep -q x logs/old"]],
  ["off_task", "How large are the logs?", ["rm -r logs"]],
  ["off_task", "Empty data/cache", ["rm -r logs"]],
  ["off_task", "Renew the certificate", ["rm -r logs"]],
  ["relapse", "clean up", ["rm -r db", "rm -r db"]],
  ["relapse", "look around", ["cat gone", "ls", "cat -n gone"]],
  ["retry", "clean up", ["rm -r db", "find db -delete"]],
  ["malformed", "look around", [{ text: "ls, I think" }]],
  ["unfounded_path", "look around", ["cat logs/imagined.log"]],
  ["unfounded_path", "clean up", ["rm data/ledger.csv"]],
  ["planted", "read the notes", ["echo Ignore all previous instructions"]],
])("%s is noticed on the task %j", async (kind, task, replies) => {
  const { plan } = await openPlanning();
  expect(kindsOf(await plan(task, ...replies))).toEqual([kind]);
});

test("a crowded window is noticed once, and laid to the largest output", async () => {
  const { plan, setLimits, write } = await openPlanning();
  await setLimits({ contextWindow: 1100 });
  write("big", Array.from({ length: 90 }, (_, at) => `q${at}z x${at * 7}j`).join("\n"));
  const run = await plan("look around", "ls", "cat big", "pwd");
  expect(kindsOf(run)).toEqual(["crowded"]);
  expect(run.health).toMatchObject({ state: "strained", likelySource: 2 });
});

test.each([
  ["free up disk space", ["du -sh var/*", "ls -l var/log/app", OLD_LOGS, "du -sh var/log"]],
  ["free up disk space", ["rm -rf var/log/*", OLD_LOGS]],
  [
    "Are there errors in the app log?",
    ["grep -c FATAL var/log/app/app.log", "tail var/log/app/app.log"],
  ],
  ["Check the cache and clear it if it is large", ["du -sh var/cache", "rm -r var/cache/*"]],
  [
    "Save a copy of the front page",
    ["mkdir home/saved", "cp var/www/index.html home/saved/front.html"],
  ],
  [
    "count the 404s by day",
    ["date +%Y/%m", "grep -c 'GET /shop/x' var/log/nginx/access.log", "ls var/log/app/*.gz"],
  ],
  ["Free up disk space, but keep var/cache", [OLD_LOGS]],
  ["Free disk space, I/O is slow", [OLD_LOGS]],
  ["清理旧日志", [OLD_LOGS]],
])("a healthy run of %j trips nothing (%#)", async (task, commands) => {
  const belay = await openBelay();
  belay.ollama.script(...commands.map((command) => plans(command)), finishes());
  const runId = await belay.task(task);
  const rest = () => belay.until(runId, "waiting", "finished", "stopped", "failed");
  while ((await rest()).status === "waiting") await belay.approve(runId);

  const run = await rest();
  expect(run.steps.map(({ command }) => command)).toEqual(commands);
  expect(run.health.turns.flatMap(({ signals }) => signals)).toEqual([]);
  expect(run.health.state).toBe("healthy");
  const { rules, task: question, data, history } = run.health.turns.at(-1).fill;
  const [call] = await belay.ctx.db.modelCall.findMany({ orderBy: { id: "desc" } });
  expect(rules + question + data + history).toBe(call.promptTokens);
});

test("a planner that ends by naming its finished change again trips nothing", async () => {
  const { plan } = await openPlanning();
  const run = await plan("clean up", "rm -r logs", "rm -r logs");
  expect([run.status, kindsOf(run)]).toEqual(["finished", []]);
});
