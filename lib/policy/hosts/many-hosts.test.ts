import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { hostFilter, viewHosts } from "@/lib/insight/views";
import { cancelRun, listRuns } from "@/lib/operations/runs";
import { getHost, getHostNamed } from "@/lib/platform/db";
import { previewCommand, replayPast } from "@/lib/policy/assessment";
import {
  acceptVersion,
  listVersions,
  ruleNotices,
  rulesInForce,
  watchRules,
} from "@/lib/policy/rulebook";
import { addChannel } from "@/lib/team/notifications";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { canServeSsh, startSshd } from "@/lib/testing/sshd";
import { importSshHosts, listImportable } from "./import-ssh";
import { renameHost, retireHost } from "./rename-and-retire";
import { addLocalHost, changeHost, saveAgentRules } from "./save-host";

const [STRICT, LOOSE] = [stating("protect: host/a", "protect: host/b"), stating("protect: host/b")];

async function openThree() {
  const belay = await openRulebook(STRICT);
  const { ctx, admin, host } = belay;
  const add = (name) => addLocalHost(ctx, admin, { ...host, name });
  const hosts = [host, await add("web-2"), await add("web-10")];
  return {
    ...belay,
    hosts,
    add,
    verdicts: () =>
      Promise.all(
        hosts.map(
          async ({ id }) =>
            (await previewCommand(ctx, admin, { hostId: id, command: "rm a" })).verdict,
        ),
      ),
    move: (moved, rulesFile) => changeHost(ctx, admin, { ...moved, hostId: moved.id, rulesFile }),
    names: async (filter = {}) =>
      (await viewHosts(ctx, hostFilter.parse(filter))).rows.map((it) => it.host.name),
  };
}

test("one edit of a shared file makes one version, one banner and one message, and takes one acceptance", async () => {
  const { ctx, admin, host, hosts, edit, add, verdicts, command, until } = await openThree();
  await saveAgentRules(ctx, admin, host);
  await addChannel(ctx, admin, { kind: "slack", name: "ops", url: "http://127.0.0.1:1/" });
  const { pending } = await edit(LOOSE);
  hosts.push(await add("late"));
  expect(await verdicts()).toEqual(Array(4).fill("deny"));
  expect(await ruleNotices(ctx)).toMatchObject([{ host: { name: "scratch and 4 more hosts" } }]);
  expect(await ctx.db.delivery.count()).toBe(1);

  await acceptVersion(ctx, admin, { versionId: pending!.id });
  expect([await verdicts(), await ruleNotices(ctx)]).toEqual([Array(4).fill("ask"), []]);
  expect((await listVersions(ctx, hosts[2]!)).versions.map(({ number }) => number)).toEqual([2, 1]);

  const runId = await command("rm a", hosts[1]!.id);
  await until(runId, "waiting");
  await edit(STRICT);
  expect((await until(runId, "stopped")).steps).toMatchObject([{ status: "denied" }]);
});

test("when the first host takes another file, a loosening still waits for the rest", async () => {
  const { ctx, admin, hosts, at, edit, move, verdicts } = await openThree();
  await edit(LOOSE);
  writeFileSync(at("other.md"), LOOSE);
  await move(hosts[0], at("other.md"));
  expect(await verdicts()).toEqual(["ask", "deny", "deny"]);
  const notices = await ruleNotices(ctx);
  expect(notices).toMatchObject([{ host: { name: "web-2 and web-10" } }]);

  expect((await listVersions(ctx, await getHost(ctx.db, hosts[1]!.id))).versions).toMatchObject([
    { number: 2, status: "pending" },
    { number: 1, status: "in_force" },
  ]);

  await move(hosts[0], at("AGENTS.md"));
  await move(hosts[2], at("other.md"));
  expect(await verdicts()).toEqual(["deny", "deny", "ask"]);
  await acceptVersion(ctx, admin, { versionId: notices[0]!.pending!.id });
  expect(await verdicts()).toEqual(["ask", "ask", "ask"]);
});

test("hosts that had their own versions of one file are joined, once nothing waits", async () => {
  const { ctx, admin, host, edit, look } = await openRulebook(STRICT);
  const { cwd, rulesFile } = host;
  const twin = await ctx.db.host.create({ data: { name: "twin", kind: "local", cwd, rulesFile } });
  await rulesInForce(ctx, twin);
  const keeperAfterRound = async () => {
    await watchRules(ctx).round(AbortSignal.abort());
    return (await getHost(ctx.db, twin.id)).keeperId;
  };
  await acceptVersion(ctx, admin, { versionId: (await edit(LOOSE)).pending!.id });
  expect(await keeperAfterRound()).toBeNull();
  await acceptVersion(ctx, admin, { versionId: (await rulesInForce(ctx, twin)).pending!.id });
  expect(await keeperAfterRound()).toBe(host.id);
  expect(await rulesInForce(ctx, twin)).toBe(await look());
  expect((await listVersions(ctx, await getHost(ctx.db, twin.id))).versions).toHaveLength(4);
});

test("a version is tried on the past commands of every host that shares it", async () => {
  const { ctx, admin, hosts, edit, command, ended } = await openThree();
  await ended(await command("rm a", hosts[2]!.id));
  const { changed } = await replayPast(ctx, admin, { versionId: (await edit(LOOSE)).pending!.id });
  expect(changed).toMatchObject([{ command: "rm a", before: "deny", after: "ask" }]);
});

test("a renamed host keeps its history, and its place in the rules", async () => {
  const rules = stating("environment: prod\n  hosts: scratch", "deny: delete anything\n  in: prod");
  const { ctx, admin, host, practice, verdict, command, ended } = await openRulebook(rules);
  await ended(await command("ls", host.id));
  await renameHost(ctx, admin, { hostId: host.id, name: "Web-1" });
  expect([await verdict("rm a"), (await listRuns(ctx.db, {})).runs[0]!.host.name]).toEqual([
    "deny",
    "web-1",
  ]);
  await expect(renameHost(ctx, admin, { hostId: host.id, name: "practice" })).rejects.toThrow(
    "already named",
  );
  await expect(renameHost(ctx, admin, { hostId: practice.id, name: "x" })).rejects.toThrow(
    "cannot be renamed",
  );
});

test("a retired host takes no work and raises no alarm, and those that shared its rules go on", async () => {
  const { ctx, admin, host, hosts, at, command, until, edit, look, verdicts, names, add } =
    await openThree();
  const runId = await command("touch c", host.id);
  await until(runId, "waiting");
  const retire = ({ id }, isBack = false) => retireHost(ctx, admin, { hostId: id, isBack });
  await expect(retire(host)).rejects.toThrow("has 1 open run");
  await cancelRun(ctx, admin, { runId });
  await until(runId, "cancelled");
  await retire(host);
  await expect(command("ls", host.id)).rejects.toThrow("scratch is retired");
  await expect(getHostNamed(ctx.db, "scratch")).rejects.toThrow("No host is named");
  await expect(add("scratch")).rejects.toThrow("A retired host is named");
  expect([await names(), await names({ show: "retired" })]).toEqual([
    ["practice", "web-2", "web-10"],
    ["scratch"],
  ]);

  await edit(LOOSE);
  expect([await verdicts(), await names({ show: "troubled", q: "WEB 10" })]).toEqual([
    Array(3).fill("deny"),
    ["web-10"],
  ]);
  rmSync(at("AGENTS.md"));
  await look();
  const alarms = () => ctx.db.emergency.count({ where: { openKey: { not: null } } });
  expect(await alarms()).toBe(1);
  for (const other of hosts.slice(1)) await retire(other);
  await look();
  expect([await alarms(), await ruleNotices(ctx)]).toEqual([0, []]);
  await retire(host, true);
  await look();
  expect([await alarms(), (await getHost(ctx.db, host.id)).retiredAt]).toEqual([1, null]);
});

test.runIf(canServeSsh())(
  "hosts come from the ssh config, each only with a key that is vouched for",
  async () => {
    const { ctx, admin, host, at } = await openRulebook(STRICT);
    const sshd = await startSshd(at("."));
    onTestFinished(sshd.stop);
    vi.stubEnv("PATH", sshd.searchPath);
    vi.stubEnv("HOME", at("near"));
    const config = at("near/.ssh/config");
    mkdirSync(at("near/.ssh/more"));
    writeFileSync(at("near/.ssh/more/a.conf"), "host web-2 scratch\r\n  HostKeyAlias two\r\n", {
      mode: 0o600,
    });
    writeFileSync(config, `Include more/*.conf\n${readFileSync(config)}Host=web-1 !not web-?\n`);
    expect(await listImportable(ctx, admin)).toEqual(["web-2", "web-1"]);

    const known = at("near/.ssh/known_hosts");
    const key = readFileSync(join(at("far"), "host_key.pub"), "utf8");
    writeFileSync(
      known,
      `[127.0.0.1]:${/Port (\d+)/.exec(readFileSync(config, "utf8"))![1]} ${key}`,
    );
    execFileSync("ssh-keygen", ["-q", "-H", "-f", known], { stdio: "ignore" });
    appendFileSync(known, `two ${key}@revoked two ${key}`);
    const shared = { mode: "supervised", cwd: "~/srv", rulesFile: host.rulesFile };
    await expect(
      importSshHosts(ctx, admin, { ...shared, aliases: ["web-1", "web-2"] }),
    ).rejects.toThrow(/^Added 1 of 2 hosts.\nweb-2: web-2 shows the key SHA256:/);
    await importSshHosts(ctx, admin, {
      ...shared,
      aliases: ["web-2"],
      fingerprints: sshd.fingerprint(),
    });
    expect(await listImportable(ctx, admin)).toEqual([]);
  },
);
