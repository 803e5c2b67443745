import { expect, test } from "vitest";
import { HOUR_MS } from "@/lib/base";
import { alertOf } from "@/lib/testing/alerts";
import { openIncidents } from "@/lib/testing/incidents";
import { endQuietAlerts } from "./quiet";

/** A rule's incident, whose task is long over, and whose alert was last sent so many hours ago. */
async function openQuiet(hours: number) {
  const belay = await openIncidents();
  const { db } = belay.ctx;
  await belay.analyst.stop();
  await belay.addRule();
  await belay.send([alertOf("a")]);
  const then = new Date(Date.now() - hours * HOUR_MS);
  await db.alert.updateMany({ data: { heardAt: then } });
  await db.analysis.updateMany({ data: { createdAt: then, endedAt: then } });
  const queued = () => db.analysis.findMany({ where: { endedAt: null, ruleId: 1 } });
  return { ...belay, queued };
}

test.each([
  ["its alert has begun again", 1, alertOf("a", { startsAt: "2026-12-26T11:00:00Z" })],
  ["its alert's repeat is overdue", 6, alertOf("b")],
])("an incident takes in no new alert once %s", async (_, hours, alert) => {
  const { send, view, queued } = await openQuiet(hours);
  await send([alert]);
  expect([await view(1), await view(2)]).toMatchObject([{ status: "resolved" }, { firing: 1 }]);
  expect(await queued()).toMatchObject([{ incidentId: 2 }]);
});

test("new alerts that join an open incident start its rule's task again, once", async () => {
  const { send, queued } = await openQuiet(1);
  await send([alertOf("b")]);
  await send([alertOf("c")]);
  expect(await queued()).toMatchObject([{ incidentId: 1 }]);
});

test("an alert that is not sent for over a day has ended, until it is sent again", async () => {
  const { ctx, send, view } = await openQuiet(26);
  await endQuietAlerts(ctx);
  const { status, timeline } = await view();
  expect(status).toBe("resolved");
  expect(timeline.at(-2).action).toBe("took 1 alert as ended, after 25 hours without a repeat");
  await send([alertOf("a")]);
  expect((await view(2)).status).toBe("open");
});

test("a repeat keeps an alert firing", async () => {
  const { ctx, send, view } = await openQuiet(26);
  await send([alertOf("a")]);
  await endQuietAlerts(ctx);
  await send([alertOf("b")]);
  expect(await view()).toMatchObject({ status: "open", firing: 2 });
});
