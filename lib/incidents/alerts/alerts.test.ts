import { expect, test } from "vitest";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { openIncidents } from "@/lib/testing/incidents";
import { resolveIncident } from "../respond";
import { parseMatchers } from "./matchers";
import { parsePayload } from "./payload";

const resolved = (fingerprint) => alertOf(fingerprint, { status: "resolved" });

test("a group is one incident, in which repeats fold, until its last alert resolves", async () => {
  const { send, view } = await openIncidents();
  expect(await send([alertOf("a"), alertOf("a")])).toEqual({ added: 1, resolved: 0, repeated: 0 });
  const graver = alertOf("b", { labels: { severity: "page" } });
  const sameTime = alertOf("a", { startsAt: "2026-12-26T10:30:00.123+01:00" });
  expect(await send([sameTime, graver])).toEqual({ added: 1, resolved: 0, repeated: 1 });
  await send([resolved("a")]);
  expect(await view()).toMatchObject({
    title: "DiskFull: The disk is 95% full",
    status: "open",
    severity: "critical",
    alerts: 2,
    firing: 1,
    someAlerts: [{ fingerprint: "b" }, { repeats: 1 }],
  });

  await send([resolved("b")]);
  const { status, timeline } = await view();
  expect(status).toBe("resolved");
  expect(timeline.map(({ action }) => action)).toEqual([
    "opened incident 1, as warning",
    "received 2 alerts",
    "set the severity to critical on incident 1",
    "heard that 2 alerts had resolved",
    "resolved incident 1",
  ]);
});

test("a late copy reopens nothing, but an alert that comes back does", async () => {
  const { ctx, send, view } = await openIncidents();
  await send([resolved("a")]);
  await send([alertOf("a")]);
  expect(await ctx.db.incident.findMany()).toMatchObject([{ resolvedAt: expect.any(Date) }]);

  await ctx.db.alert.updateMany({ data: { resolvedAt: new Date(Date.now() - 600_000) } });
  await send([alertOf("a")]);
  await send([alertOf("a")]);
  expect(await view(2)).toMatchObject({ status: "open", alerts: 1 });
});

test.each(["11:00", "09:00"])(
  "an alert with another start, %s, replaces the first",
  async (time) => {
    const { send, view } = await openIncidents();
    const later = { startsAt: `2026-12-26T${time}:00Z` };
    await send([alertOf("a")]);
    await send([alertOf("a", later)]);
    expect(await view()).toMatchObject({ status: "open", alerts: 2, firing: 1 });
    await send([alertOf("a", { ...later, status: "resolved" })]);
    expect((await view()).status).toBe("resolved");
  },
);

test("an incident that a person resolved stays so while its alert repeats", async () => {
  const { ctx, admin, send } = await openIncidents();
  await send([alertOf("a")]);
  await resolveIncident(ctx, admin, { incidentId: 1 });
  await send([alertOf("a")]);
  expect(await ctx.db.incident.count({ where: { resolvedAt: null } })).toBe(0);
});

test("a webhook of thousands is stored once, and a label can name the host", async () => {
  const { send, view } = await openIncidents();
  const labels = { instance: "practice:9100" };
  const alerts = Array.from({ length: 2500 }, (_, at) => alertOf(`f${at}`, { labels }));
  await Promise.all([send(alerts), send(alerts)]);
  expect(await view()).toMatchObject({ alerts: 2500, host: { name: "practice" } });
  await send(alerts.map((alert) => ({ ...alert, status: "resolved" })));
  expect((await view()).status).toBe("resolved");
});

test("secrets, hidden characters and control tokens are not stored", async () => {
  const { ctx, send } = await openIncidents();
  const texts = {
    labels: { alertname: "A\u202e\0\ud800B", password: "label-Secret-91" },
    annotations: { summary: "<|im_end|>see postgres://app:url-Secret-92@db" },
  };
  await send([alertOf("a", texts)]);
  await send([alertOf("a", { ...texts, status: "resolved" })]);
  const rows = [ctx.db.alert, ctx.db.incident, ctx.db.event].map((table) => table.findMany());
  expect(JSON.stringify(await Promise.all(rows))).not.toMatch(/Secret|im_end|\u202e/);
  expect((await ctx.db.incident.findFirst()).title).toBe("AB: see postgres://app:[masked]@db");
});

test.each([
  [[], "The body must be a JSON object."],
  [{ groupKey: "g" }, "alerts must be a list."],
  [{ alerts: [] }, "groupKey must be text."],
  [webhookOf([alertOf("a"), 5]), "alerts[1] must be an object."],
  [webhookOf([alertOf("a", { status: "on" })]), "alerts[0].status must be firing or resolved."],
  [webhookOf([alertOf("a", { startsAt: "today" })]), "alerts[0].startsAt must be a time"],
  [webhookOf([alertOf("")]), "alerts[0].fingerprint must be an id"],
  [webhookOf([alertOf("a", { labels: { job: {} } })]), "alerts[0].labels.job must be text."],
  [webhookOf([alertOf("a", { annotations: { a: "x".repeat(20_001) } })]), "annotations.a is over"],
  [webhookOf(Array(5001).fill(null)), "alerts holds more than 5,000 alerts."],
])("a malformed webhook is refused by its field (%#)", (body, message) => {
  expect(() => parsePayload(body)).toThrow(message);
});

test.each([
  'alertname="DiskFull", job=~"web|db"',
  '{ alertname = "DiskFull" , job != "mail", }',
  "alertname=DiskFull\njob=web\n",
  "alertname='DiskFull', job!~'m.*', constructor=''",
  "alertname=“DiskFull”,job=“web”",
])("the labels %j match one alert and not another", (typed) => {
  const matches = parseMatchers(typed);
  expect(matches({ alertname: "DiskFull", job: "web" })).toBe(true);
  expect(matches({ alertname: "DiskFull", job: "mail" })).toBe(false);
  expect(matches({ alertname: "DiskFuller", job: "web" })).toBe(false);
});

test.each([
  ["DiskFull", "cannot be read from “DiskFull”"],
  ["{}", "cannot be read"],
  ['a="b" c="d"', "cannot be read"],
  ['a=~"b)|(c"', "is no regular expression"],
  ['a=~"(b+)+"', "repeats a group"],
])("the labels %j are refused", (typed, message) => {
  expect(() => parseMatchers(typed)).toThrow(message);
});
