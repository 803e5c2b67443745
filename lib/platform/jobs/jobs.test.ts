import { expect, onTestFinished, test, vi } from "vitest";
import { openBelay } from "@/lib/testing/belay";
import { withHostLease } from "./host-lease";
import { Leases } from "./leases";
import { startWork } from "./start";
import { sleepUntil, wake } from "./wake";

const isDue = () => ({ dueAt: { lte: new Date() } });
const claimJobs = (db, owner, due) => new Leases(db, "job", owner).claim(due);
async function releaseJob(db, owner, job, dueAt) {
  await sleepUntil(db, job, dueAt);
  await new Leases(db, "job", owner).release(job.runId);
}

async function withOneJob() {
  const belay = await openBelay();
  await belay.stopWorker();
  return { db: belay.ctx.db, runId: await belay.command("true") };
}

test("of two workers, one gets a job, and the other gets it once the lease runs out", async () => {
  const { db } = await withOneJob();
  const claims = await Promise.all([claimJobs(db, "a", isDue()), claimJobs(db, "b", isDue())]);
  expect(claims.flat()).toHaveLength(1);

  await db.job.updateMany({ data: { leaseUntil: new Date(Date.now() - 1) } });
  expect(await claimJobs(db, "c", isDue())).toHaveLength(1);
});

test("a wake-up that comes while the job is in hand is not lost", async () => {
  const { db, runId } = await withOneJob();
  const [job] = await claimJobs(db, "a", isDue());
  await wake(db, runId);
  await releaseJob(db, "a", job, null);

  const [again] = await claimJobs(db, "a", isDue());
  await releaseJob(db, "a", again, null);
  expect(await claimJobs(db, "a", isDue())).toEqual([]);
});

/** A kind of job over three rows, whose work goes on until the test ends it or it is halted. */
async function withKind(options) {
  const { ctx } = await openBelay();
  for (const id of ["a", "b", "c"]) await ctx.db.chore.create({ data: { id } });
  const [begun, halted, ends] = [[], [], {}];
  const worker = startWork(ctx, [
    {
      ...{ table: "chore", task: "chores", due: () => ({}), ...options },
      async work({ id }, halt) {
        begun.push(id);
        await new Promise((resolve, reject) => {
          ends[id] = { resolve, reject };
          halt.onabort = () => (halted.push(id), reject(halt.reason));
        });
        await ctx.db.chore.delete({ where: { id } });
      },
    },
  ]);
  onTestFinished(worker.stop);
  const leased = async () =>
    (await ctx.db.chore.findMany({ where: { leaseOwner: { not: null } } })).map(({ id }) => id);
  const reach = (list, ids) => vi.waitFor(() => expect(list).toEqual(ids), 10_000);
  return { ctx, worker, begun, halted, ends, leased, reach };
}

test("a kind keeps to its width, and a stop releases all but the row that failed", async () => {
  const errors = vi.spyOn(console, "error").mockImplementation(() => undefined);
  onTestFinished(() => errors.mockRestore());
  const { worker, begun, halted, ends, leased, reach } = await withKind({ width: 1 });
  await reach(begun, ["a"]);
  expect(await leased()).toEqual(["a"]);
  ends.a.resolve();
  await reach(begun, ["a", "b"]);
  ends.b.reject(new Error("the work failed"));
  await reach(begun, ["a", "b", "c"]);

  await worker.stop();
  expect([halted, await leased()]).toEqual([["c"], ["b"]]);
  expect(errors).toHaveBeenCalledOnce();
});

test("work that halts when its lease is lost leaves the row to its new owner", async () => {
  const { ctx, worker, begun, halted, leased, reach } = await withKind({ haltsWhenLost: true });
  await reach(begun, ["a", "b", "c"]);
  await ctx.transact((tx) =>
    tx.chore.update({ where: { id: "b" }, data: { leaseOwner: "other" } }),
  );
  await reach(halted, ["b"]);
  await worker.stop();
  expect(await leased()).toEqual(["b"]);
});

test("a host has one lease, which is given back even after a failure", async () => {
  const { ctx, practice } = await openBelay();
  const nothing = async () => undefined;
  const holding = withHostLease(ctx.db, practice, async () => {
    expect(await withHostLease(ctx.db, practice, nothing)).toBe(false);
    throw new Error("the work failed");
  });
  await expect(holding).rejects.toThrow("the work failed");
  expect(await withHostLease(ctx.db, practice, nothing)).toBe(true);
});
