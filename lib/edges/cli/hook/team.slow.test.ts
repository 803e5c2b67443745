import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { once } from "node:events";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { listWaiting } from "@/lib/insight/views";
import { approve } from "@/lib/operations/approvals";
import { saveAgentRules } from "@/lib/policy/hosts";
import { saveGlassSetting, setPaused } from "@/lib/team/settings";
import { serveApi } from "@/lib/testing/api";
import { openBelay } from "@/lib/testing/belay";
import { block, IN_SANDBOX } from "@/lib/testing/guard";
import { agentMachine, BELAY } from "@/lib/testing/hook";
import { scratchFolder } from "@/lib/testing/scratch-folder";

const PATIENTLY = { timeout: 20_000 };

/** A way to the server that can be cut, or made to hang. */
async function lineTo(url) {
  const line = { state: "up", url: "" };
  const sockets = new Set();
  const server = createServer((near) => {
    sockets.add(near.on("error", () => {}));
    if (line.state === "down") near.once("data", () => near.destroy());
    if (line.state === "up")
      near.pipe(connect(new URL(url).port, "127.0.0.1").on("error", () => {})).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const set = (state) => [(line.state = state), sockets.forEach((it) => it.destroy())];
  onTestFinished(() => void [set("down"), server.close()]);
  return { set, url: `http://127.0.0.1:${server.address().port}` };
}

async function team(teamRules = block("protect: shared"), ownRules?) {
  const belay = await openBelay();
  const { ctx, admin } = belay;
  const rulesFile = join(scratchFolder(), "AGENTS.md");
  writeFileSync(rulesFile, teamRules);
  await saveAgentRules(ctx, admin, { rulesFile });
  const api = await serveApi(ctx);
  const line = await lineTo(api.url);
  const env = { BELAY_URL: line.url, BELAY_KEY: (await api.as("agent")).key };
  const agent = agentMachine({ rules: ownRules, env });
  /** As if the server had last been heard so long ago. */
  function age(ms) {
    const file = join(
      agent.home,
      ".belay/agent/teams",
      encodeURIComponent(`claude ${line.url}`),
      "standing.json",
    );
    const { failure, ...standing } = JSON.parse(readFileSync(file, "utf8"));
    writeFileSync(file, JSON.stringify({ ...standing, heardMs: Date.now() - ms }));
  }
  const stored = () =>
    ctx.db.hookCall.findMany({ include: { run: true }, orderBy: { runId: "asc" } });
  return {
    ...belay,
    ...agent,
    rulesFile,
    line,
    age,
    stored,
    bash: (command) => agent.call("Bash", { command }),
  };
}

describe.runIf(IN_SANDBOX)("a hook with a server", () => {
  test("goes by the team's rules, which those of its project can only tighten", async () => {
    const own = block(
      "protect: data",
      "allow_delete: notes",
      "confirm: touch\n  decided_by: keyboard",
    );
    const { bash } = await team(
      block("protect: shared", "confirm: mkdir\n  decided_by: keyboard"),
      own,
    );
    expect(await bash("mkdir -p shared/x")).toMatch(/^deny: .*team's AGENTS.md:2/);
    expect(await bash("rm data/orders")).toMatch(/^deny: Belay denies/);
    expect(await bash("mkdir x")).toMatch(/^ask/);
    for (const command of ["rm notes", "touch x"])
      expect(await bash(command)).toMatch(/^deny: Still waiting/);
  });

  test("sends each call and its result afterwards, with secrets masked", async () => {
    const { shell, stored, ctx } = await team();
    await shell("printf 'pass%s=hunter2abc' word; false", "Look around");
    await expect
      .poll(stored, PATIENTLY)
      .toMatchObject([{ intent: "Look around", result: { failed: true, exitCode: 1 } }]);
    expect(JSON.stringify(await ctx.db.blob.findMany())).toContain("password=[masked]");
  });

  test("shows an edit's diff, and keeps a copy of what an approved command deletes", async () => {
    const { ctx, admin, call, shell, write, at, read, belay } = await team();
    write("../outside", "a\nb\n");
    await call("Edit", { file_path: at("../outside"), old_string: "b", new_string: "c" });
    await shell("rm notes");
    const [edit, removal] = await listWaiting(ctx.db);
    expect(edit.step.assessment.edit.diffs[0].hunks[0].lines).toEqual([" a", "-b", "+c"]);
    await approve(ctx, admin, { approvalId: removal.step.approval.id, confirmation: hostname() });
    const [, id] = /belay undo (\w+)/.exec((await shell("rm notes")).answer);
    expect(read("notes")).toBeUndefined();
    await belay(["undo", id]);
    expect(read("notes")).toBe("old\n");
  });

  test("counts rows on the agent's machine, for a limit and for the card", async () => {
    const { ctx, admin, bash, at } = await team(
      block("limit_table: logs\n  max_rows: 5", "allow_run: sqlite3 ../app.db *"),
    );
    const sql = (text) => execFileSync("sqlite3", [at("../app.db"), text]);
    const add = (count) => sql(`INSERT INTO logs SELECT value FROM generate_series(1, ${count})`);
    sql("CREATE TABLE logs (id)");
    add(10);
    expect(await bash("sqlite3 ../app.db 'DELETE FROM logs WHERE id < 3'")).toBe("pass");
    expect(await bash("sqlite3 ../app.db 'DELETE FROM logs'")).toMatch(
      /^deny: .*Would change 10 rows/,
    );

    const purge = "sqlite3 -bail ../app.db 'DELETE FROM logs WHERE id < 3'";
    const approveCard = async () => {
      const [{ step }] = await listWaiting(ctx.db);
      await approve(ctx, admin, { approvalId: step.approval.id, confirmation: hostname() });
      return step.assessment.summary;
    };
    expect(await bash(purge)).toMatch(/^deny: Still waiting/);
    expect(await approveCard()).toBe("Deletes 2 of 10 rows in logs of app.db");
    add(1);
    expect(await bash(purge)).toMatch(/^deny: Still waiting.*now reaches 3 rows of logs, not 2/);
    await approveCard();
    expect(await bash(purge)).toMatch(/^allow/);
  });

  test("hears of a pause or a freeze before any change that comes a minute later", async () => {
    const { ctx, admin, bash, age, rulesFile } = await team();
    expect(await bash("touch a")).toBe("pass");
    await setPaused(ctx, admin, true);
    age(60_000);
    expect([await bash("touch a"), await bash("ls")]).toEqual([
      expect.stringMatching(/^deny: admin has paused/),
      "pass",
    ]);
    await setPaused(ctx, admin, false);
    writeFileSync(rulesFile, block("protect: shared", "freeze: 2020-01-01 to 2099-01-01 UTC"));
    await expect.poll(() => (age(60_000), bash("touch a")), PATIENTLY).toMatch(/^deny: .*frozen/);
  });

  test("works on while the server is down, and tells it later", async () => {
    const { bash, line, age, stored } = await team();
    await bash("true");
    line.set("down");
    age(60_000);
    expect([await bash("df -h"), await bash("touch a")]).toEqual(["pass", "pass"]);
    expect(await bash("mkdir shared")).toMatch(/^deny: Belay denies/);
    expect(await bash("rm notes")).toMatch(
      /^deny: .*Only the team can approve it.*does not answer/,
    );
    age(25 * 3600_000);
    expect([await bash("ls"), await bash("touch a")]).toEqual([
      "pass",
      expect.stringContaining("over a day old"),
    ]);
    line.set("up");
    await expect.poll(async () => (await stored()).length, { timeout: 40_000 }).toBe(7);
  });

  test("lets only a person break the glass, once, and only where an admin allows it", async () => {
    const { ctx, admin, bash, shell, belay, run, line, read } = await team();
    await saveGlassSetting(ctx, admin, { mayBreakGlass: "true" });
    await bash("true");
    line.set("down");
    const [, id] = /belay break-glass (\w+)/.exec(await bash("rm notes"));
    const typed = `echo Disk is full | script -qec '${process.execPath} ${BELAY} break-glass ${id}' /dev/null`;
    expect((await belay(["break-glass", id], "why\n")).stderr).toContain("Only a person");
    await shell(typed);
    expect(await bash("rm notes")).toMatch(/^deny/);

    await run("sh", ["-c", typed]);
    expect([(await shell("rm notes")).status, read("notes")]).toEqual([0, undefined]);
    line.set("up");
    const broken = () => ctx.db.event.findMany({ where: { type: "agent.glass_broken" } });
    await expect
      .poll(broken, { timeout: 40_000 })
      .toMatchObject([{ data: { reason: "Disk is full" } }]);
  });

  test("cannot be made to forget the rules by any of the agent's tools", async () => {
    const { call, bash, home } = await team();
    const file = join(home, ".belay/agent/x.json");
    for (const answer of [
      await bash("rm -r ~/.belay"),
      await call("Write", { file_path: file, content: "{}" }),
    ])
      expect(answer).toMatch(/^deny: Belay denies/);
  });
});
