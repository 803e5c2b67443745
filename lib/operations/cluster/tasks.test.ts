import { expect, test } from "vitest";
import { openBelay } from "@/lib/testing/belay";
import { startTaskOnce } from "./tasks";

test("a Task gets one run, however often and by however many it is started", async () => {
  const { ctx, ended } = await openBelay();
  const task = { uid: "u1", name: "look", spec: { host: "practice", command: "ls" } };
  const ids = await Promise.all([startTaskOnce(ctx, task), startTaskOnce(ctx, task)]);
  expect(await ended(ids[0])).toMatchObject({
    status: "finished",
    requester: { name: "Task look" },
  });
  expect([...ids, await startTaskOnce(ctx, task)]).toEqual([1, 1, 1]);
  expect(await startTaskOnce(ctx, { ...task, uid: "u2" })).toBe(2);
});
