import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { asExpected } from "@/lib/base";
import { cancelRun } from "@/lib/operations/runs";
import { advanceRun } from "@/lib/operations/worker/advance";
import { markLost } from "@/lib/operations/worker/execute-step";
import { inOneProcess, startWork } from "@/lib/platform/jobs";
import { Leases } from "@/lib/platform/jobs/leases";
import { postgresFile, readBond } from "@/lib/platform/storage";
import { previewCommand } from "@/lib/policy/assessment";
import { acceptVersion, rulesInForce } from "@/lib/policy/rulebook";
import { openBelay } from "@/lib/testing/belay";
import { canServePostgres } from "@/lib/testing/postgres";
import { stating } from "@/lib/testing/rulebook";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { servePostgresToAll } from "@/lib/testing/shared-postgres";

describe.skipIf(!canServePostgres())("two Belays on one PostgreSQL", () => {
  const server = servePostgresToAll();

  async function openTwo(between = (dataDir) => void dataDir) {
    const dataDir = scratchFolder();
    const options = { dataDir, useModel: false, env: { DATABASE_URL: await server.newDatabase() } };
    const one = await openBelay(options);
    between(dataDir);
    return [one, await openBelay(options)];
  }

  test("lose no write that depends on a read", async () => {
    const both = await openTwo();
    const where = { name: "test" };
    await both[0].ctx.db.counter.create({ data: { ...where, value: 0 } });
    const count = (at) =>
      both[at % 2].ctx.transact(async (tx) => {
        const { value } = await tx.counter.findUnique({ where });
        await tx.counter.update({ where, data: { value: value + 1 } });
      });
    await Promise.all(Array.from({ length: 50 }, (_, at) => count(at)));
    expect(await both[1].ctx.db.counter.findUnique({ where })).toMatchObject({ value: 50 });
  });

  test("run each command once, and one cancels what the other runs", async () => {
    const [one, other] = await openTwo();
    const host = await one.addHost();
    writeFileSync(join(host.cwd, "marks"), "");
    const ids = await Promise.all(
      [1, 2, 3, 4].map((n) => one.command(`echo ${n} >> marks`, host.id)),
    );
    for (const id of ids) await other.approve(id);
    for (const id of ids) await one.ended(id);
    expect(readFileSync(join(host.cwd, "marks"), "utf8")).toBe("1\n2\n3\n4\n");

    await one.stopWorker();
    const runId = await one.command("sleep 50");
    await one.until(runId, "running");
    await cancelRun(one.ctx, one.admin, { runId });
    expect((await one.ended(runId)).status).toBe("cancelled");
  });

  test("a command outlives leases that ran out in a stall, and even being given up", async () => {
    const [one, other] = await openTwo();
    await other.stopWorker();
    const host = await one.addHost();
    const waits = "touch begun; until test -e go; do sleep 0.1; done; echo done";
    const runId = await one.command(waits, host.id);
    await one.approve(runId);
    const run = await one.until(runId, "running");

    await one.ctx.db.host.updateMany({ data: { leaseUntil: new Date(0) } });
    expect(await advanceRun(other.ctx, runId, new AbortController().signal)).toBeInstanceOf(Date);
    await markLost(other.ctx, run, run.steps[0]);
    writeFileSync(join(host.cwd, "go"), "");
    expect((await one.ended(runId)).steps).toMatchObject([
      { status: "succeeded", output: "done\n" },
    ]);
  });

  test("the queue holds a run for when it is due and its lease is over", async () => {
    const both = await openTwo();
    await Promise.all(both.map((it) => it.stopWorker()));
    const { db } = both[0].ctx;
    const queued = () =>
      db.$queryRaw`SELECT key, extract(epoch FROM run_at)::int AS at FROM graphile_worker.jobs`;
    await both[0].command("true");
    await db.job.updateMany({ data: { dueAt: new Date(1000), leaseUntil: new Date(9000) } });
    expect(await queued()).toEqual([{ key: "run 1", at: 9 }]);
    await db.job.updateMany({ data: { dueAt: null } });
    expect(await queued()).toEqual([]);
  });

  test("the queue holds a channel for its next message, once it has rested", async () => {
    const [{ ctx }] = await openTwo();
    const { db } = ctx;
    const queued = () =>
      db.$queryRaw`SELECT key, extract(epoch FROM run_at)::int AS at FROM graphile_worker.jobs`;
    const deliveries = [5000, 20_000].map((ms) => ({
      ...{ messageId: `at ${ms}`, message: {}, at: new Date(), dueAt: new Date(ms) },
    }));
    const channel = { name: "a", kind: "slack", sealedUrl: "", restUntil: new Date(7000) };
    await db.channel.create({ data: { ...channel, deliveries: { create: deliveries } } });
    expect(await queued()).toEqual([{ key: "send 1", at: 7 }]);
    await db.delivery.updateMany({ where: { messageId: "at 5000" }, data: { status: "sent" } });
    expect(await queued()).toEqual([{ key: "send 1", at: 20 }]);
    await db.delivery.updateMany({ data: { status: "sent" } });
    expect(await queued()).toEqual([]);
  });

  test("record an edit of the rules once, and both follow the decision on it", async () => {
    const [one, other] = await openTwo();
    const host = await one.addHost(stating("protect: host"));
    const look = () => Promise.all([one, other].map(({ ctx }) => rulesInForce(ctx, host)));
    await look();
    writeFileSync(host.rulesFile, "# Rules\n");
    const [{ pending }, seen] = await look();
    expect([pending.number, seen.pending.number]).toEqual([2, 2]);

    await acceptVersion(one.ctx, one.admin, { versionId: pending.id });
    for (const it of await look()) expect([it.current.number, it.pending]).toEqual([2, undefined]);
  });

  test("only the one on the home machine touches a local host", async () => {
    const [home, distant] = await openTwo((dataDir) =>
      writeFileSync(postgresFile(dataDir), JSON.stringify({ ...readBond(dataDir), home: "ops-1" })),
    );
    const host = await home.addHost();
    const preview = previewCommand(distant.ctx, distant.admin, { hostId: host.id, command: "ls" });
    await expect(preview).rejects.toThrow("Local hosts are on the machine ops-1");

    await home.stopWorker();
    const runId = await distant.command("ls", host.id);
    await distant.ended(await distant.command("ls"));
    expect((await distant.until(runId, "working")).steps[0].status).toBe("proposed");
    home.startWorker();
    expect((await distant.ended(runId)).status).toBe("finished");
  });

  test("one does the chores, and the other takes them over", async () => {
    const both = await openTwo();
    const doing = new Set();
    const leads = both.map((belay) =>
      startWork(
        belay.ctx,
        inOneProcess(belay.ctx, "chores", () => [
          {
            everyMs: 20,
            round: async () => doing.add(belay),
            finish: async () => doing.delete(belay),
          },
        ]),
      ),
    );
    await vi.waitFor(() => expect(doing.size).toBe(1), 10_000);
    const first = both.findIndex((it) => doing.has(it));
    expect(await new Leases(both[1 - first].ctx.db, "chore", "other").claim({})).toEqual([]);
    await leads[first].stop();
    await both[first].close();
    await vi.waitFor(() => expect([...doing]).toEqual([both[1 - first]]), 10_000);
    await leads[1 - first].stop();
  });

  test("name the cause while the server is down, and go on when it is back", async () => {
    const errors = vi.spyOn(console, "error").mockImplementation(() => undefined);
    onTestFinished(() => errors.mockRestore());
    const [one, other] = await openTwo();
    await one.stopWorker();
    const runId = await one.command("touch home/a");
    await one.until(runId, "waiting");

    await server.current().close();
    expect((await one.command("true").catch(asExpected)).message).toContain("PostgreSQL is down");
    await server.current().restart();

    await one.approve(runId);
    expect((await one.ended(runId)).status).toBe("finished");
    const heard = vi.fn();
    one.ctx.onChange(heard);
    await vi.waitFor(() => {
      other.ctx.peers.tell("progress");
      expect(heard).toHaveBeenCalledWith("progress");
    }, 10_000);
  });
});
