import { expect, test } from "vitest";
import { getExternalHost } from "@/lib/policy/hosts";
import { openBelay } from "@/lib/testing/belay";
import { requireRoom } from "./room";

test("100 open requests from agents fill their own room, and an admin's command still runs", async () => {
  const { ctx, admin, command, ended } = await openBelay({ useModel: false });
  const { id: hostId } = await getExternalHost(ctx.db);
  const waiting = { kind: "external", status: "waiting", title: "rm x", searchText: "" } as const;
  await ctx.transact(async (tx) => {
    for (let count = 0; count < 100; count++) {
      const job = { create: { dueAt: null } };
      await tx.run.create({ data: { ...waiting, hostId, requesterId: admin.id, job } });
    }
  });
  await expect(requireRoom(ctx.db, admin, { isHook: true })).rejects.toThrow(
    "100 runs are open from agents' hooks",
  );
  await expect(requireRoom(ctx.db, "system")).resolves.toBeUndefined();
  expect((await ended(await command("df -h"))).steps).toMatchObject([{ status: "succeeded" }]);
});
