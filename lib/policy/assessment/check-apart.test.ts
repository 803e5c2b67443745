// These run the thread's program from `dist`, which `npm test` builds first.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { checkCommand } from "@/lib/engine/guard";
import { machineOf } from "@/lib/platform/machines";
import { FEW_FILES } from "@/lib/platform/machines/few-files";
import { rulesInForce } from "@/lib/policy/rulebook";
import { openBelay } from "@/lib/testing/belay";
import { assess } from "./assess";
import { createCheckApart } from "./check-apart";

test("a check of many files leaves the server's thread, and binds an approval to them all", async () => {
  const { ctx, addHost, command, approve, pendingApproval, stopWorker, startWorker } =
    await openBelay();
  const host = await addHost();
  mkdirSync(join(host.cwd, "big"));
  for (let name = 0; name <= FEW_FILES; name += 1) writeFileSync(join(host.cwd, `big/${name}`), "");
  const { rules } = await rulesInForce(ctx, host);
  const apart = vi.spyOn(ctx, "checkApart");

  await assess(ctx, host, rules, "rm big/1 big/2");
  expect(apart).not.toHaveBeenCalled();
  for (const text of ["chmod -R 700 big", "find big -delete", "rm big/*"]) {
    apart.mockClear();
    const found = await assess(ctx, host, rules, text);
    const facts = await machineOf(host, ctx.config).facts();
    const inOneThread = await checkCommand({ ...apart.mock.calls[0][0].request, facts });
    expect(found.affected).toHaveLength(FEW_FILES + 1);
    expect(JSON.stringify(found.affected)).toBe(JSON.stringify(inOneThread.affected));
    expect({ ...found, affected: [] }).toEqual({ ...inOneThread, affected: [] });
  }

  const runId = await command("rm -r big", host.id);
  await pendingApproval(runId);
  await stopWorker();
  writeFileSync(join(host.cwd, "big/late"), "");
  await approve(runId);
  startWorker();
  await vi.waitFor(
    async () => expect((await pendingApproval(runId)).why).toContain("affect 1 more file."),
    { timeout: 20_000 },
  );
}, 60_000);

test("a thread that fails is an error that says so, and the next check still gets its turn", async () => {
  const checkApart = createCheckApart("/nowhere");
  for (const { reason } of await Promise.allSettled([checkApart({}), checkApart({})]))
    expect(reason).toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("check-thread.js"),
    });
});
