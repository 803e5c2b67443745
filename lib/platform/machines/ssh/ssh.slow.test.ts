import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sampleLoad } from "@/lib/agents/tiers";
import { currentCpu } from "@/lib/agents/tiers/load";
import { checkCommand } from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { offerAllowance } from "@/lib/insight/views";
import { cancelRun } from "@/lib/operations/runs";
import { startWork } from "@/lib/platform/jobs";
import { addSshHost, changeHost } from "@/lib/policy/hosts";
import { setPaused } from "@/lib/team/settings";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { canServeSsh, REMOTE_FOLDER, REMOTE_MIRROR, startSshd } from "@/lib/testing/sshd";
import { machineOf } from "../machine";

const RULES = `\`\`\`belay
- protect: ${REMOTE_FOLDER}/db
- keep: backups/*.gz
  at_least: 2
\`\`\`
`;

async function setUp() {
  const folder = scratchFolder();
  const sshd = await startSshd(folder);
  onTestFinished(sshd.stop);
  vi.stubEnv("PATH", sshd.searchPath);
  onTestFinished(() => void vi.unstubAllEnvs());
  const belay = await openBelay({ dataDir: join(scratchFolder(), "50% d") });
  const rulesFile = join(folder, "AGENTS.md");
  writeFileSync(rulesFile, RULES);
  const fields = { name: "web", mode: "supervised", address: "web", cwd: "~/srv", rulesFile };
  const add = (changes = {}) =>
    addSshHost(belay.ctx, belay.admin, { ...fields, fingerprint: sshd.fingerprint(), ...changes });
  function write(...names) {
    for (const file of names.map(sshd.file)) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, "data");
    }
  }
  return { ...belay, sshd, add, write };
}

async function withHost() {
  const scene = await setUp();
  const host = await scene.add();
  async function started(command) {
    const id = await scene.command(command, host.id);
    await scene.approve(id);
    await vi.waitFor(
      async () => expect((await scene.until(id, "running")).steps[0].output).toContain("begun"),
      { timeout: 20_000 },
    );
    return id;
  }
  return { ...scene, host, started, run: (command) => scene.command(command, host.id) };
}

describe.runIf(canServeSsh())("a host over SSH", () => {
  test("is not signed in to until an admin has vouched for its key", async () => {
    const { add, sshd } = await setUp();
    const shown = sshd.fingerprint().split(" ")[1];
    await expect(add({ fingerprint: "" })).rejects.toThrow(`shows the key ${shown}`);
    await expect(add({ fingerprint: "SHA256:wrong" })).rejects.toThrow("shows another key");
    await expect(add({ address: "-oProxyCommand=x" })).rejects.toThrow("with no options");
    expect(sshd.signIns()).toBe(0);

    await expect(add({ cwd: "/nowhere" })).rejects.toThrow("no folder that opens on web");
    expect(await add()).toMatchObject({ kind: "ssh", cwd: REMOTE_FOLDER });
  });

  test("has its commands judged by its own files, run there and audited", async () => {
    const { run, write, sshd, until, approve, ended } = await withHost();
    write("db/live", "backups/1.gz", "backups/2.gz", "logs/it's \n old.log", "logs/new.log");
    utimesSync(sshd.file("logs/it's \n old.log"), 0, 0);
    symlinkSync("db", sshd.file("shortcut"));

    for (const command of ["rm shortcut/live", "rm backups/1.gz", "rm $UNSET/tmp/srv/db/live"])
      expect((await ended(await run(command))).steps[0].status).toBe("denied");

    const unsure = await until(await run('rm "logs/$API_TOKEN"'), "waiting");
    expect(unsure.steps[0].assessment.exact).toBe(false);

    const id = await run("find logs -mtime +7 -type f -delete");
    expect((await until(id, "waiting")).steps[0].assessment).toMatchObject({
      exact: true,
      affected: [{ path: `${REMOTE_FOLDER}/logs/it's \n old.log` }],
    });
    await approve(id, { keepCopy: "true" });
    expect((await ended(id)).outcome).toMatch(/removed 1 file.*No file that must stay was lost/);
    expect(existsSync(sshd.file("logs/it's \n old.log"))).toBe(false);
    expect(existsSync(sshd.file("logs/new.log"))).toBe(true);
    expect(sshd.signIns()).toBe(1);
  });

  test("fences what it runs there, under every name of a protected folder", async () => {
    const { run, write, sshd, until, approve, ended } = await withHost();
    write("db/live", "logs/old");
    const id = await run(
      `perl -e 'unlink "db/live", "${REMOTE_MIRROR}/db/live", "logs/old"; rename "db", "gone"'`,
    );
    expect((await until(id, "waiting")).steps[0].assessment.fence).toEqual({
      isOn: true,
      notes: [],
    });
    await approve(id);
    expect((await ended(id)).steps[0].result).toMatchObject({ confined: true, exitCode: 0 });
    expect(["db/live", "logs/old"].map((it) => existsSync(sshd.file(it)))).toEqual([true, false]);
  });

  test("tells missing from hidden, and keeps its login's secrets from the guard", async () => {
    const { ctx, host, write, sshd } = await withHost();
    write("open/file", "locked/file");
    chmodSync(sshd.file("locked"), 0);
    onTestFinished(() => chmodSync(sshd.file("locked"), 0o700));
    const facts = await machineOf(host, ctx.config).facts();
    const paths = ["open/file", "open/no", "no/no", "locked/file"].map((it) => join(host.cwd, it));

    const found = [...(await facts.stat(paths.slice(0, 3))), ...(await facts.stat(paths.slice(3)))];
    expect(found).toMatchObject([{ type: "file", bytes: 4 }, "missing", "missing", "hidden"]);
    expect(await facts.readText(paths[0], 100)).toBe("data");
    expect((await facts.walk(host.cwd, 100)).gap).toBe("hidden");
    expect(facts.env).toMatchObject({ HOME: "/tmp" });
    expect(JSON.stringify(facts.env)).not.toContain("hunter2secret");

    await sshd.stop();
    expect(await facts.stat(paths.slice(1, 2))).toEqual(["hidden"]);
  });

  test("keeps a protected file under its other names", async () => {
    const { ctx, host, write, sshd } = await withHost();
    write("db/orders", "disk2/wal/0001", "cache/page");
    symlinkSync("../disk2/wal", sshd.file("db/wal"));
    linkSync(sshd.file("db/orders"), sshd.file("cache/twin"));
    const facts = await machineOf(host, ctx.config).facts();
    const { constraints } = parseRules(RULES, "/AGENTS.md");
    const verdictOf = async (command) => {
      const policy = { constraints, ruleFiles: [] };
      return (await checkCommand({ command, cwd: host.cwd, facts, policy })).verdict;
    };
    for (const command of ["rm disk2/wal/0001", ": > cache/twin", `rm ${REMOTE_MIRROR}/db/orders`])
      expect(await verdictOf(command), command).toBe("deny");
    expect(await verdictOf(`rm cache/twin ${REMOTE_MIRROR}/cache/page`)).toBe("ask");
  });

  test("clears nothing by itself once a look has gone unanswered", async () => {
    const { ctx, host } = await withHost();
    const facts = await machineOf(host, ctx.config).facts();
    const policy = { constraints: [], ruleFiles: [] };
    const check = () => checkCommand({ command: "ls", cwd: host.cwd, facts, policy });
    expect((await check()).verdict).toBe("allow");

    const limits = { cwd: "/", env: {}, input: "", timeoutMs: 300, maxBytes: 1000 };
    await facts.list({ ...limits, argv: ["sleep", "5"] });
    expect(await check()).toMatchObject({ verdict: "ask", exact: false });
  });

  test("says so when a cancelled command could not be ended", async () => {
    const { ctx, admin, started, ended } = await withHost();
    const runId = await started("touch a; setsid sh -c 'echo begun; sleep 60' & wait");
    await cancelRun(ctx, admin, { runId });
    expect((await ended(runId)).outcome).toContain("may still be running");
  });

  test("gives each listing its own input, and goes on after one that is cut off", async () => {
    const { ctx, host } = await withHost();
    const facts = await machineOf(host, ctx.config).facts();
    const limits = { cwd: "/", env: {}, input: "", timeoutMs: 10_000, maxBytes: 1000 };
    const list = (argv, changes = {}) => facts.list({ ...limits, argv, ...changes });

    const input = `é\0${"x".repeat(300_000)}`;
    expect(await list(["head", "-c", "4"], { input })).toEqual({ output: "é\0x" });
    expect(await list(["grep", "y"], { input })).toEqual({ output: "" });
    expect((await list(["ls", "/nowhere"])).error).toContain("No such file");
    expect((await list(["yes"])).error).toContain("longer than the limit");
    expect((await list(["sleep", "5"], { timeoutMs: 300 })).error).toContain("time limit");
    const said = await Promise.all(["$a", "'b'"].map((word) => list(["echo", word])));
    expect(said).toEqual([{ output: "$a\n" }, { output: "'b'\n" }]);
  });

  test("is described to the planner, and sampled", async () => {
    const { ctx, host, ollama, task, ended, write } = await withHost();
    write("only-there");
    ollama.script(plans("ls"), finishes());
    expect((await ended(await task("look around", host.id))).status).toBe("finished");
    expect(JSON.stringify(ollama.requests[0])).toContain("It holds: only-there");

    const sampling = startWork(ctx, [{ ...sampleLoad(ctx, ["ssh"]), everyMs: 200 }]);
    onTestFinished(sampling.stop);
    await expect.poll(() => currentCpu(ctx.db, host.id), { timeout: 20_000 }).toBeDefined();
    const sample = await ctx.db.loadSample.findFirst({ where: { hostId: host.id } });
    expect(sample.memoryPercent).toBeGreaterThan(0);
  });

  test("reports a command's own exit code 255, and ends what it leaves behind", async () => {
    const { run, approve, ended, sshd } = await withHost();
    const id = await run("(sleep 2; touch late) & echo belay-exit 0 >&2; exit 255");
    await approve(id);
    expect((await ended(id)).steps[0]).toMatchObject({
      output: expect.stringContaining("belay-exit 0"),
      result: { exitCode: 255, leftoversEnded: true },
    });
    await setTimeout(2000);
    expect(existsSync(sshd.file("late"))).toBe(false);
  });

  test("ends a cancelled command, also one that ignores TERM", async () => {
    const { ctx, admin, started, ended, sshd } = await withHost();
    const runId = await started("trap '' TERM; echo begun; while :; do echo >> n; sleep 0.1; done");
    await cancelRun(ctx, admin, { runId });
    expect((await ended(runId)).steps[0].status).toBe("cancelled");
    const written = readFileSync(sshd.file("n"), "utf8");
    await setTimeout(500);
    expect(readFileSync(sshd.file("n"), "utf8")).toBe(written);
  });

  test("leaves the outcome unknown when the connection is lost", async () => {
    const { ctx, admin, host, run, started, until, ended, sshd } = await withHost();
    const id = await started("touch a; echo begun; sleep 60");
    await sshd.stop();
    expect((await until(id, "unknown")).steps[0].output).toContain("begun");
    expect(await ctx.db.incident.count({ where: { origin: "unknown_outcome" } })).toBe(1);

    expect((await ended(await run("ls"))).outcome).toMatch(/web cannot be reached.*No command ran/);
    const stricter = { ...host, hostId: host.id, fingerprint: sshd.fingerprint(), mode: "suggest" };
    await changeHost(ctx, admin, stricter);
  });

  test("that is down does not keep a run's page from opening", async () => {
    const { ctx, admin, run, approve, ended, sshd } = await withHost();
    let shown;
    for (let count = 0; count < 3; count++) {
      const id = await run("touch a");
      await approve(id);
      const view = await ended(id);
      shown = { run: view, step: view.steps[0] };
    }
    expect(await offerAllowance(ctx, admin, shown)).toBeDefined();
    await sshd.stop();
    expect(await offerAllowance(ctx, admin, shown)).toBeUndefined();
  });

  test("with another key is refused, and asks again for what was approved before", async () => {
    const { ctx, admin, host, run, approve, until, ended, sshd } = await withHost();
    await setPaused(ctx, admin, true);
    const approved = await run("touch a");
    await approve(approved);
    await sshd.changeKey();
    expect((await ended(await run("ls"))).outcome).toContain(
      "not show the host key that is pinned",
    );
    expect(sshd.signIns()).toBe(1);

    await changeHost(ctx, admin, { ...host, hostId: host.id, fingerprint: sshd.fingerprint() });
    await setPaused(ctx, admin, false);
    expect((await until(approved, "waiting")).steps[0].approval.why).toContain("host or working");
    expect(existsSync(sshd.file("a"))).toBe(false);
  });
});
