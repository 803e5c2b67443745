import { expect, test } from "vitest";
import { getExternalHost } from "@/lib/policy/hosts";
import { openHookTeam } from "@/lib/testing/hook-team";
import { listGroups, readTally, removeGroup, saveGroup, savePolicy } from ".";

const RULES = "- confirm: rm\n  decided_by: sre\n- confirm: touch\n  decided_by: dba";

test("each named group must exist and reach its own quorum", async () => {
  const { ctx, admin, ada, bo, hook, yes } = await openHookTeam(RULES);
  const command = "rm a.txt; touch b";
  await hook(command);
  await expect(yes(1)).rejects.toThrow("leave this to dba and sre");
  expect((await readTally(ctx.db, 1)).groups).toMatchObject([{ exists: false }, { exists: false }]);

  const sre = { name: "SRE", quorum: 2, memberIds: [ada.id, bo.id] };
  await expect(saveGroup(ctx, ada, sre)).rejects.toThrow("admin role");
  await expect(saveGroup(ctx, admin, { ...sre, quorum: 3 })).rejects.toThrow("cannot be met");
  await expect(saveGroup(ctx, admin, { ...sre, name: "keyboard" })).rejects.toThrow("another name");
  await saveGroup(ctx, admin, sre);
  await expect(saveGroup(ctx, admin, sre)).rejects.toThrow("already");
  await saveGroup(ctx, admin, { name: "dba", quorum: 1, memberIds: [admin.id] });
  expect(await readTally(ctx.db, 1)).toMatchObject({ quorum: 3, missing: 3 });
  for (const person of [ada, admin, bo]) {
    expect((await hook(command)).decision).toBe("wait");
    await yes(1, person);
  }
  const [{ id: groupId }] = await listGroups(ctx.db);
  await removeGroup(ctx, admin, { groupId });
  expect((await hook(command)).reason).toContain("the group sre now needs more people");
});

test("a group gets its own channel, and does not lower the host's quorum", async () => {
  const { ctx, admin, ada, bo, hook, yes } = await openHookTeam(RULES);
  for (const name of ["all", "sre"])
    await ctx.db.channel.create({
      data: { name, kind: "slack", sealedUrl: "", restUntil: new Date(8e12) },
    });
  await saveGroup(ctx, admin, { name: "sre", quorum: 1, memberIds: [ada.id], channelId: 2 });
  await hook("rm a.txt");
  expect(await ctx.db.delivery.findMany()).toMatchObject([{ channelId: 2 }, { channelId: 2 }]);
  await expect(yes(1, bo)).rejects.toThrow("not a member");

  const { id: hostId } = await getExternalHost(ctx.db);
  await savePolicy(ctx, admin, { hostId, quorum: 2, highRiskQuorum: 2 });
  await yes(1, bo);
  await expect(yes(1, admin)).rejects.toThrow("not a member");
  await yes(1, ada);
  expect((await hook("rm a.txt")).decision).toBe("approved");
});
