import { expect, test } from "vitest";
import { addChannel } from "@/lib/team/notifications";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { openIncidents } from "@/lib/testing/incidents";
import { resolveIncident } from "../respond";
import { readHostFinder } from "./find-host";
import { parseMatchers } from "./matchers";
import { parsePayload } from "./payload";
import { receiveAlerts } from "./receive";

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

test("an alert that fires again right after its end opens an incident", async () => {
  const { send, view } = await openIncidents();
  await send([alertOf("a")]);
  await send([resolved("a")]);
  expect(await send([alertOf("a")])).toMatchObject({ added: 1 });
  expect(await send([alertOf("a")])).toMatchObject({ repeated: 1 });
  expect(await view(2)).toMatchObject({ status: "open", alerts: 1 });
  await send([resolved("a")]);
  expect((await view(2)).status).toBe("resolved");
});

test("an alert that gets an earlier start stays in its incident", async () => {
  const { send, view } = await openIncidents();
  const earlier = { startsAt: "2026-12-26T09:00:00Z" };
  await send([alertOf("a")]);
  await send([alertOf("a", earlier)]);
  expect(await view()).toMatchObject({ status: "open", alerts: 2, firing: 1 });
  await send([alertOf("a", { ...earlier, status: "resolved" })]);
  expect((await view()).status).toBe("resolved");
});

test("what is too large is masked, cut and stored, and what was left out is said once", async () => {
  const { ctx, view } = await openIncidents();
  const many = Array.from({ length: 150 }, (_, at) => [`label${at}`, "x"]);
  const query = `${"a ".repeat(985)}db://app:cut-Secret-93${"x".repeat(30)}@db ${"b ".repeat(20_000)}`;
  const labels = { query, ["n".repeat(300)]: "x", ...Object.fromEntries(many) };
  const alerts = [alertOf("a", { labels, annotations: { query } }), alertOf("b")];
  const webhook = { ...webhookOf(alerts, query), truncatedAlerts: 7 };
  expect(await receiveAlerts(ctx, webhook)).toMatchObject({ added: 2 });
  await receiveAlerts(ctx, webhook);

  const { someAlerts, timeline } = await view();
  expect(someAlerts[0].labels.query).toHaveLength(2000);
  expect(someAlerts[0].annotations.query).toMatch(/^.{19987}… \(cut short\)$/);
  expect(JSON.stringify(someAlerts)).not.toContain("cut-S");
  expect(timeline.slice(2)).toMatchObject([{ action: "is missing 7 alerts of the group" }]);
  expect(parsePayload(webhookOf(Array(5002).fill(alertOf("a")))).leftOut).toBe(2);
});

test("an alert raises an incident to its severity, and never lowers it", async () => {
  const { send, view } = await openIncidents();
  const seen = [];
  for (const [at, severity] of ["info", "warning", "info", "critical", "warning"].entries()) {
    await send([alertOf(`f${at}`, { labels: { severity } })]);
    seen.push((await view()).severity);
  }
  expect(seen).toEqual(["info", "warning", "warning", "critical", "critical"]);
});

test("an alert is filed under the host that it names, however that is spelt", async () => {
  const { ctx, practice, addRule, analyst, send, view } = await openIncidents();
  await analyst.stop();
  const { cwd, rulesFile } = practice;
  const addresses = { "web-1": null, db: "ssh://ops@10.0.0.7:22", "a.live": null, "a.test": null };
  for (const [name, address] of Object.entries(addresses))
    await ctx.db.host.create({ data: { name, address, kind: "ssh", cwd, rulesFile } });
  const names = new Map((await ctx.db.host.findMany()).map(({ id, name }) => [id, name]));
  const findHost = await readHostFinder(ctx.db);
  for (const [instance, name] of [
    ["WEB-1.example.com:9100", "web-1"],
    ["https://web-1.example.com./health", "web-1"],
    ["10.0.0.7:9100", "db"],
    ["A.test", "a.test"],
    ["web-10", undefined],
    ["a", undefined],
    ["a.other", undefined],
    ["not a name", undefined],
  ])
    expect(names.get(findHost({ instance })), instance).toBe(name);

  await addRule();
  await send(["web-1:9100", "db", "elsewhere", "WEB-1"].map((instance) => alertOf(instance)));
  expect(await Promise.all([1, 2, 3].map((id) => view(id)))).toMatchObject([
    { host: { name: "web-1" }, alerts: 2 },
    { host: { name: "db" } },
    { host: { name: "practice" } },
  ]);
  expect(await ctx.db.analysis.count()).toBe(1);
});

test("channels hear of an incident that alerts open or raise, and of a storm in sum", async () => {
  const { ctx, admin, send } = await openIncidents();
  await addChannel(ctx, admin, { kind: "webhook", name: "pager", url: "http://127.0.0.1:1" });
  const messages = async () => (await ctx.db.delivery.findMany()).map(({ message }) => message);
  await send([resolved("over")], "other");
  await send([alertOf("practice")]);
  await send([alertOf("practice"), alertOf("b")]);
  await send([alertOf("c", { labels: { severity: "critical" } })]);
  expect(await messages()).toMatchObject([
    { type: "incident.alerted", data: { incidentId: 2, severity: "warning", host: "practice" } },
    { type: "incident.alerted", data: { incidentId: 2, severity: "critical" } },
  ]);
  for (let at = 0; at < 15; at += 1) await send([alertOf(`f${at}`)], `group ${at}`);
  expect((await messages()).slice(9)).toMatchObject([
    { type: "incident.alerted" },
    { type: "incident.storm" },
  ]);
});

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
