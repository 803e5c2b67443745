import { expect, it, vi } from "vitest";
import { startWork } from "@/lib/platform/jobs";
import { openBelay } from "@/lib/testing/belay";
import { currentCpu, lowestCpu, sampleLoad } from "./load";

it("knows the lowest load only for minutes that samples cover", async () => {
  const { ctx, practice } = await openBelay();
  const lowestOf = async (secondsAgo: number[], dip?: number) => {
    await ctx.db.loadSample.deleteMany();
    await ctx.db.loadSample.createMany({
      data: secondsAgo.map((seconds) => ({
        hostId: practice.id,
        at: new Date(Date.now() - seconds * 1000),
        cpuPercent: seconds === dip ? 5 : 80,
      })),
    });
    return lowestCpu(ctx.db, practice.id, 2);
  };
  const steady = [5, 20, 35, 50, 65, 80, 95, 110, 125];

  expect(await lowestOf(steady)).toBe(80);
  expect(await lowestOf(steady, 50)).toBe(5);
  expect(await lowestOf(steady, 125)).toBe(80);
  expect(await lowestOf(steady.slice(0, 6)), "began too late").toBeUndefined();
  expect(await lowestOf(steady.slice(3)), "stopped").toBeUndefined();
  expect(await lowestOf([5, 20, 95, 110]), "a gap").toBeUndefined();
  expect(await lowestOf([])).toBeUndefined();
});

it("samples the real machine, and forgets what is over a day old", async () => {
  const { ctx, practice } = await openBelay();
  const old = { hostId: practice.id, at: new Date(Date.now() - 25 * 3_600_000), cpuPercent: 1 };
  await ctx.db.loadSample.create({ data: old });
  expect(await currentCpu(ctx.db, practice.id)).toBeUndefined();

  const sampling = startWork(ctx, [{ ...sampleLoad(ctx, ["practice", "local"]), everyMs: 50 }]);
  await vi.waitFor(async () => expect(await currentCpu(ctx.db, practice.id)).toBeDefined(), 10_000);
  await sampling.stop();
  expect(await ctx.db.loadSample.count({ where: { at: old.at } })).toBe(0);
});
