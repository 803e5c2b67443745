import { expect, test } from "vitest";
import { openBelay } from "@/lib/testing/belay";
import { withHostLease } from "./host-lease";
import { claimJobs, isDue, releaseJob, wake } from "./queue";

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
