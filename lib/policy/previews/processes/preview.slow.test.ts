import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { openBelay } from "@/lib/testing/belay";
import { block, IN_SANDBOX } from "@/lib/testing/guard";
import { previewingIn } from "@/lib/testing/previewing-in";
import { findDrift } from "../previews";
import { unitOf } from "./look";

/** Starts processes under names that no other has. They can be signalled only inside the sandbox. */
function withProcesses(...statements: string[]) {
  const scene = previewingIn({}, ...statements);
  const made = new Set();
  async function start(name, argv0 = name) {
    if (!made.has(name)) symlinkSync("/bin/sleep", scene.at(name));
    made.add(name);
    const child = spawn(scene.at(name), ["600"], { argv0, detached: true, stdio: "ignore" });
    const exit = once(child, "exit");
    /** The signal that ended it. That is SIGVTALRM unless something else came first. */
    const finish = async () => (child.kill("SIGVTALRM"), (await exit)[1]);
    onTestFinished(async () => void (await finish()));
    await once(child, "spawn");
    return { pid: child.pid, finish };
  }
  return { ...scene, start };
}

describe.runIf(IN_SANDBOX)("the processes that a signal hits", () => {
  test.each([
    ["kill FIRST", 1],
    ["kill -s KILL FIRST 4194000", 1],
    ["kill -9 -- -FIRST", 1],
    ["kill -HUP $(cat web.pid)", 1],
    ["pkill shopd", 3],
    ["pkill -INT -x shopd", 2],
    ["pkill --signal 9 -of 'shopd.* 600'", 1],
    ["killall shopd", 2],
    ["killall -s KILL -I SHOPD", 2],
    ["killall -r '^shopd-'", 1],
    ["killall shopd-long-named-worker", 1],
    ["killall shopd-long-named-other", 0],
    ["kill $(pgrep shopd)", 3],
    ["kill $(pidof shopd)", 2],
    ["pgrep -x shopd | head -1 | xargs kill -9", 1],
    ["for p in $(pgrep -x shopd); do kill $p; done", 2],
  ])("are those that %j then ends", async (written, count) => {
    const { at, start, preview, run } = withProcesses();
    const all = [
      await start("shopd"),
      await start("shopd"),
      await start("shopd-long-named-worker"),
      await start("bystander"),
    ];
    writeFileSync(at("web.pid"), `${all[1].pid}\n`);
    const command = written.replace("FIRST", String(all[0].pid));
    const { signalled } = await preview(command);
    expect(signalled.gaps).toEqual([]);
    expect(signalled.processes).toHaveLength(count);

    run(command);
    for (const { pid, finish } of all) {
      const foretold = signalled.processes.find((it) => it.pid === pid)?.signal ?? "VTALRM";
      expect(await finish()).toBe(`SIG${foretold}`);
    }
  });

  test("are described, with secrets masked, and previewing ends none", async () => {
    const { start, preview, run } = withProcesses();
    const { pid, finish } = await start("shopd", "shopd --password=Xk29fLq8Zr71pWm4");
    const { signalled, summary } = await preview("pkill -9 shopd");
    const [shown] = signalled.processes;
    expect(summary).toMatch(new RegExp(`^Ends shopd \\(pid ${pid}, running for [\\d.]+ m?s\\)$`));
    expect(shown).toMatchObject({ user: run("id -nu 2>/dev/null"), isBelay: false });
    expect(shown.ageMs).toBeLessThan(20_000);
    expect(shown.commandLine).toMatch(/^shopd --password=(?!Xk29).* 600$/);
    expect((await preview(`kill -HUP ${pid}`)).summary).toMatch(/^Sends SIGHUP to shopd/);
    expect((await preview(`kill ${process.pid}`)).summary).toMatch(/^Ends Belay itself/);
    expect(await finish()).toBe("SIGVTALRM");
    for (const line of [
      "mysql -uroot -pXk29fLq8",
      "redis-cli -a Xk29fLq8",
      "it's (odd) --token Xk29fLq8Zr71pWm4",
    ]) {
      const client = await start("client", line);
      const { commandLine } = (await preview(`kill ${client.pid}`)).signalled.processes[0];
      expect(commandLine).toMatch(/^(?!.*Xk29).* 600$/);
    }
  });

  test("never include the preview itself", async () => {
    const { signalled, summary } = await previewingIn().preview(
      "pkill -f 'no-such-thing|^pgrep.*no-such'",
    );
    expect(signalled).toMatchObject({ processes: [], gaps: [] });
    expect(summary).toBe("Finds no process to signal right now");
  });

  test.each([
    ["kill -9 -1", "every process"],
    ["kill %1", '"%1"'],
    ["kill $(lsof -ti :80)", "only known once"],
    ["pkill --ns 1 shopd", "--ns"],
    ["pkill '('", "regex"],
    ["docker exec web kill 1", "it runs in"],
    ["systemctl start shop; pkill shopd", "An earlier part"],
  ])("are not claimed to be none for %j", async (command, why) => {
    const { signalled, summary } = await previewingIn().preview(command);
    expect(signalled.gaps).toEqual([expect.stringContaining(why)]);
    expect(summary).not.toContain("Finds no");
  });

  test("may become fewer after an approval, but not more or others", async () => {
    const { start, preview } = withProcesses();
    const [first, second] = [await start("shopd"), await start("shopd")];
    const approved = await preview("pkill shopd");
    await first.finish();
    const fewer = await preview("pkill shopd");
    expect(findDrift(approved, fewer)).toBeUndefined();
    const earlierOwner = { ...fewer.signalled, identities: [`${second.pid} 1`], digest: "" };
    expect(findDrift({ signalled: earlierOwner }, fewer)).toBe(
      `pid ${second.pid} is now another process`,
    );
    await start("shopd");
    expect(findDrift(approved, await preview("pkill shopd"))).toBe(
      "it now hits 1 process that nobody was shown",
    );
  });

  test("meet a rule that protects their name", async () => {
    const { start, check, preview } = withProcesses("protect_service: shopd");
    const [guarded, other] = [await start("shopd"), await start("bystander")];
    expect((await check(`kill ${guarded.pid}`)).verdict).toBe("ask");
    expect((await preview(`kill ${guarded.pid}`)).verdict).toBe("deny");
    expect((await preview("kill $(pgrep hopd)")).verdict).toBe("deny");
    expect((await preview(`kill ${other.pid}`)).verdict).toBe("ask");
  });

  test("meet a ban in a run even where a rule lets kill run unasked", async () => {
    const { pid, finish } = await withProcesses().start("shopd");
    const belay = await openBelay();
    const host = await belay.addHost(
      block("allow_run: kill *", "deny: stop process\n  named: shopd"),
    );
    const { steps } = await belay.ended(await belay.command(`kill ${pid}`, host.id));
    expect(steps[0]).toMatchObject({
      status: "denied",
      assessment: { signalled: { processes: [{ pid }] } },
    });
    expect(await finish()).toBe("SIGVTALRM");
  });
});

test.each([
  ["0::/system.slice/nginx.service\n", "nginx.service"],
  [
    "0::/system.slice/system-postgresql.slice/postgresql@15-main.service/payload\n",
    "postgresql@15-main.service",
  ],
  ["4:cpu:/\n1:name=systemd:/system.slice/cron.service\n0::/\n", "cron.service"],
  ["0::/user.slice/user-1000.slice/user@1000.service/app.slice/terminal.scope\n", undefined],
  ["0::/\n", undefined],
])("the cgroup %j is the service %s", (cgroups, unit) => {
  expect(unitOf(cgroups)).toBe(unit);
});
