import { expect, test } from "vitest";
import { setPaused } from "@/lib/team/settings";
import { openHookTeam } from "@/lib/testing/hook-team";

test("a hook's high risk takes its real target, and a run's also its host's name", async () => {
  const { ctx, ada, hook, yes, ask, as } = await openHookTeam();
  const command = "psql -h pg.invalid shop -c 'drop table t'";
  await hook(command);
  for (const confirmation of ["external agents", "laptop", ""])
    await expect(yes(1, ada, { confirmation })).rejects.toThrow("its target, pg.invalid,");
  expect((await (await as("viewer"))("/approvals/1")).body.target).toBe("pg.invalid");
  await yes(1, ada, { confirmation: "Pg.invalid " });

  const own = await ask(command);
  // So that the approved command never starts.
  await setPaused(ctx, ada, true);
  await expect(own.yes(ada, { confirmation: "" })).rejects.toThrow("its target, pg.invalid,");
  await own.yes(ada, { confirmation: "scratch" });
});
