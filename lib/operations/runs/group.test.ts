import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { viewRun } from "@/lib/insight/views";
import { addLocalHost } from "@/lib/policy/hosts";
import { openBelay } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { findBlocker } from "./group";
import { startGroupRun } from "./start-group";

async function openGroup(names) {
  const belay = await openBelay({ useModel: false });
  const { ctx, admin } = belay;
  const folder = scratchFolder();
  const rulesFile = join(folder, "AGENTS.md");
  writeFileSync(rulesFile, "# Rules\n");
  for (const name of names) {
    const cwd = join(folder, name);
    mkdirSync(cwd);
    await addLocalHost(ctx, admin, { name, mode: "supervised", cwd, rulesFile, groupName: "Web" });
  }
  return {
    ...belay,
    start: (text, group = "web") =>
      startGroupRun(ctx, admin, { kind: "command", group, batchSize: "2", text }),
    blockerOf: async (id) => (await viewRun(ctx.db, id)).blocker?.host.name,
    order: () => readFileSync(join(folder, "order"), "utf8").match(/\w+$/gm),
  };
}

test("a group goes one host first, and then batch by batch", async () => {
  const { ctx, start, approve, until, ended, blockerOf, order } = await openGroup([..."dcba"]);
  const a = await start("pwd >> ../order");
  const [b, c, d] = [a + 1, a + 2, a + 3];
  await until(a, "waiting");
  expect([await blockerOf(b), await ctx.db.approval.count()]).toEqual(["a", 1]);

  await approve(a);
  await until(b, "waiting");
  await approve(c);
  await ended(c);
  expect([await blockerOf(d), await ctx.db.approval.count()]).toEqual(["b", 3]);

  await approve(b);
  await approve(d);
  expect((await ended(d)).status).toBe("finished");
  expect(order()).toEqual([..."acbd"]);
});

test("after a failure no other host begins, not even one that waits for approval", async () => {
  const { start, approve, until, ended, order } = await openGroup([..."abcd"]);
  const a = await start("pwd >> ../order; [[ $PWD != */b ]]");
  await approve(a);
  await until(a + 2, "waiting");
  await approve(a + 1);

  for (const id of [a + 2, a + 3]) {
    const outcome = expect.stringMatching(/did not finish on b. Nothing was changed/);
    expect(await ended(id)).toMatchObject({ status: "stopped", outcome });
  }
  expect(order()).toEqual([..."ab"]);
});

test("a task that has only looked is stopped too, and one that has changed something goes on", () => {
  const failed = { id: 1, batch: 1, status: "failed", endedAt: new Date() };
  const after = (readOnly) => ({
    id: 2,
    kind: "task",
    batch: 1,
    steps: [{ result: {}, readOnly }],
  });
  expect(findBlocker([failed], after(true))).toBe(failed);
  expect(findBlocker([failed], after(false))).toBeUndefined();
});

test("a group with no host is refused", async () => {
  const { start } = await openGroup([]);
  await expect(start("ls", "db")).rejects.toThrow("No host is in the group db");
});
