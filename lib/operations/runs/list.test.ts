import { expect, test } from "vitest";
import { countRunsByDay } from "@/lib/insight/views";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { listRuns, runFilter } from "./list";

test("runs are searched by task and command, filtered, paged and counted by day", async () => {
  const { ctx, ollama, addHost, task, command, ended } = await openBelay();
  const host = await addHost();
  ollama.script(plans("echo 100%"), finishes());
  await ended(await task("Größe prüfen"));
  await ended(await command("ls a_b", host.id));
  await ended(await command("echo axb 1000"));
  const ids = async (filter, size) =>
    (await listRuns(ctx.db, filter, size)).runs.map(({ id }) => id);

  expect(await ids({ q: "PRÜFEN echo" })).toEqual([1]);
  expect(await ids({ q: "100%" })).toEqual([1]);
  expect(await ids({ q: "a_b" })).toEqual([2]);
  expect(await ids({ status: "finished" })).toEqual([3, 1]);
  expect(await ids({ host: host.id })).toEqual([2]);

  const { next } = await listRuns(ctx.db, {}, 2);
  expect(await listRuns(ctx.db, { before: next }, 2)).toMatchObject({
    runs: [{ id: 1 }],
    next: undefined,
  });

  await ctx.db.run.updateMany({ data: { createdAt: new Date(2030, 0, 9, 23, 59) } });
  expect((await countRunsByDay(ctx.db, new Date(2030, 0, 10))).slice(-2)).toEqual([
    { day: "Jan 9", finished: 2, stopped: 0, failed: 1, other: 0 },
    { day: "Jan 10", finished: 0, stopped: 0, failed: 0, other: 0 },
  ]);
});

test("nonsense in the URL is dropped from the filter", () => {
  expect(runFilter.parse({ q: ["a", "b"], status: "x", host: "", before: "1e99" })).toEqual({});
});
