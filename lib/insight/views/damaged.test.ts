import { expect, test } from "vitest";
import { z } from "zod";
import { loadRun } from "@/lib/operations/runs";
import { readTranscript } from "@/lib/operations/transcript";
import { getJson, putBulk } from "@/lib/platform/db";
import { listAudit } from "@/lib/team/audit";
import { readLimits } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { viewOverview } from "./overview";
import { viewRun } from "./run";

const failure = (message) => ({
  name: "BelayError",
  code: "unavailable",
  message: expect.stringContaining(message),
});

test("damaged and unknown events show on the pages, and stop a planner's context", async () => {
  const { ctx, admin, command, ended } = await openBelay({ useModel: false });
  const { id: runId } = await ended(await command("ls"));
  await ctx.db.event.createMany({
    data: [
      { seq: 1001, type: "guard.checked", data: { verdict: "deny", risk: "high" } },
      { seq: 1002, type: "context.refreshed", data: { after: 1 } },
      { seq: 1003, type: "constructor", data: 7 },
      { seq: 1004, type: "data.restored", data: { backedUpAt: "never" } },
    ].map((event) => ({ ...event, runId, at: new Date(), actorKind: "system", hash: "h" })),
  });

  const { rows } = await listAudit(ctx, admin, {});
  expect(rows.slice(0, 5).map(({ action }) => action)).toEqual([
    "recorded “data restored”",
    "recorded “constructor”",
    "recorded “context refreshed”",
    "recorded “guard checked”",
    "ended a run as finished",
  ]);
  expect((await viewOverview(ctx.db, admin)).stopped).toEqual([]);
  const { trace } = await viewRun(ctx.db, runId);
  const marked = trace.filter(({ name }) => name === "Damaged event");
  expect(marked.map(({ seq }) => seq)).toEqual([1001, 1002, 1003]);
  await expect(readTranscript(ctx.db, await loadRun(ctx.db, runId))).rejects.toMatchObject(
    failure("Event.data of row 1002 is damaged"),
  );
});

test("a damaged value is named by its table, row and field", async () => {
  const { ctx, command, ended } = await openBelay({ useModel: false });
  const { id, steps } = await ended(await command("ls"));
  await ctx.db.step.updateMany({ data: { result: { ...steps[0].result, exitCode: "0" } } });
  await expect(viewRun(ctx.db, id)).rejects.toMatchObject(
    failure(`Step.result of row ${steps[0].id} is damaged (at exitCode:`),
  );

  await ctx.db.setting.create({ data: { key: "limits", value: { undoHours: null } } });
  await expect(readLimits(ctx.db)).rejects.toMatchObject(
    failure("Setting.value of row limits is damaged (at undoHours:"),
  );

  const digest = await putBulk(ctx.db, '{"cut');
  await expect(getJson(ctx.db, digest, z.json())).rejects.toMatchObject(
    failure(`Blob.text of row ${digest} is damaged (it is not JSON)`),
  );
});
