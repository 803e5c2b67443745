import { writeFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { viewOverview } from "@/lib/insight/views";
import { reject } from "@/lib/operations/approvals";
import { alertOf } from "@/lib/testing/alerts";
import { finishes, OLD_LOGS, plans } from "@/lib/testing/answers";
import { openIncidents } from "@/lib/testing/incidents";
import { changeIncident } from "./change";
import { listIncidents } from "./list";
import { writePostmortem } from "./postmortem";
import {
  acknowledgeIncident,
  addNote,
  openIncident,
  reopenIncident,
  resolveIncident,
} from "./respond";

const ID = { incidentId: 1 };

test("the timeline holds what people, models and Belay did on the host while it was open", async () => {
  const belay = await openIncidents();
  const { ctx, admin, practice } = belay;
  await belay.ended(await belay.command("echo before"));
  await belay.send([alertOf("a", { labels: { host: "practice" } })]);
  await acknowledgeIncident(ctx, admin, ID);
  await expect(acknowledgeIncident(ctx, admin, ID)).rejects.toThrow("already acknowledged");
  await belay.setLimits({ contextWindow: 1536 });
  belay.ollama.script(plans(OLD_LOGS), finishes());
  const runId = await belay.task("clean up the logs");
  await belay.approve(runId);
  await belay.ended(runId);
  await addNote(ctx, admin, { ...ID, note: "Rotation was off." });
  await resolveIncident(ctx, admin, ID);
  await belay.ended(await belay.command("echo after"));

  const { timeline, owner, hostId } = await belay.view();
  expect([owner.name, hostId]).toEqual(["admin", practice.id]);
  expect(timeline.map(({ actorKind, type }) => `${actorKind} ${type}`)).toEqual(
    expect.arrayContaining([
      "system rules.version_recorded",
      "system alert.fired",
      "person incident.acknowledged",
      "system prompt.truncated",
      "model step.proposed",
      "system guard.checked",
      "system approval.requested",
      "system review.called",
      "person approval.decided",
      "system execution.ended",
      "person incident.noted",
      "person incident.resolved",
    ]),
  );
  expect(JSON.stringify(timeline)).not.toContain("echo");
  const plan = timeline.find(({ type }) => type === "step.proposed");
  expect(plan).toMatchObject({ command: OLD_LOGS, trace: `/runs/${runId}?span=${plan.seq}` });
});

test("a command that was asked for earlier and ran during the incident is in its timeline", async () => {
  const belay = await openIncidents();
  const [runId] = [await belay.command("touch home/ran"), await belay.command("touch home/waits")];
  await belay.pendingApproval(runId);
  await belay.send([alertOf("practice")]);
  await belay.approve(runId);
  await belay.ended(runId);
  const { timeline } = await belay.view();
  expect(timeline).toContainEqual(
    expect.objectContaining({ type: "execution.started", command: "touch home/ran" }),
  );
  expect(JSON.stringify(timeline)).not.toContain("home/waits");
});

test("a reopened incident collects its alerts again, unless a newer one does", async () => {
  const { ctx, admin, send, view } = await openIncidents();
  await send([alertOf("a")]);
  await expect(reopenIncident(ctx, admin, ID)).rejects.toThrow("already open");
  await resolveIncident(ctx, admin, ID);
  await reopenIncident(ctx, admin, ID);
  await send([alertOf("b")]);
  expect(await view()).toMatchObject({ status: "acknowledged", firing: 2 });

  await resolveIncident(ctx, admin, ID);
  await send([alertOf("c")]);
  await reopenIncident(ctx, admin, ID);
  await send([alertOf("d")]);
  expect([await view(1), await view(2)]).toMatchObject([{ firing: 2 }, { firing: 2 }]);
});

test("a change is on record, and the list pages and filters", async () => {
  const { ctx, admin, addUser, view } = await openIncidents();
  for (const title of ["one", "two", "three"])
    await openIncident(ctx, admin, { title, severity: "info", hostId: "" });
  const { id: ownerId } = await addUser("approver", "ada");
  const change = { ...ID, severity: "critical", ownerId, hostId: "", query: "" };
  await changeIncident(ctx, admin, change);
  await changeIncident(ctx, admin, change);
  await changeIncident(ctx, admin, { ...ID, hostId: "" });
  expect(await view()).toMatchObject({ severity: "critical", ownerId });
  await expect(changeIncident(ctx, admin, { ...change, ownerId: "x" })).rejects.toThrow("account");
  expect((await view()).timeline.slice(2)).toMatchObject([
    { action: "set the severity to critical and the owner to ada on incident 1" },
  ]);

  await resolveIncident(ctx, admin, { incidentId: 2 });
  const page = (cursor?) => listIncidents(ctx.db, { status: "open", limit: 1, cursor });
  expect(await page()).toMatchObject({ incidents: [{ title: "three" }], next: 3 });
  expect(await page(3)).toMatchObject({ incidents: [{ title: "one" }], next: undefined });
});

test("in the postmortem, what strangers and people wrote stays text", async () => {
  const belay = await openIncidents();
  const trap = "``` ![x](http://a.example/x) <img src=x> www.b.example\n# Owned | *a* &amp;";
  await belay.send([alertOf("a", { labels: { alertname: trap } })]);
  await addNote(belay.ctx, belay.admin, { ...ID, note: `${trap}\n\n  - indented` });
  const markdown = writePostmortem(await belay.view(), "https://belay.example");
  const html = new MarkdownIt({ html: true }).render(markdown);

  expect(html).not.toMatch(/<img|<h1>Owned|<em>a|href="http:/);
  expect(html).toContain(
    "<pre><code>``` ![x](http://a.example/x) &lt;img src=x&gt; www.b.example\n# Owned | *a* &amp;amp;\n\n  - indented\n</code>",
  );
  expect(markdown).toMatch(/- Resolved: no\n[^]*## Alerts[^]*## Timeline/);
});

test("the overview tells my approvals from others', and puts the gravest incident first", async () => {
  const belay = await openIncidents();
  const { ctx, admin, practice } = belay;
  await belay.send([alertOf("a", { labels: { severity: "critical" } })], "first");
  await belay.send([alertOf("b")], "second");
  await belay.ended(await belay.command("rm -r var/db"));
  const { id: approvalId } = await belay.pendingApproval(await belay.command("touch home/a"));
  await reject(ctx, admin, { approvalId, reason: "Not now." });
  writeFileSync(`${practice.cwd}/home/b`, "");
  await belay.pendingApproval(await belay.command("rm home/b"));

  expect(await viewOverview(ctx.db, admin)).toMatchObject({
    mine: [{ step: { command: "rm home/b" } }],
    incidents: [{ id: 1 }, { id: 2 }],
    stopped: [{ status: "rejected", why: "Not now." }, { command: "rm -r var/db" }],
  });
  const viewer = await belay.addUser("viewer");
  expect(await viewOverview(ctx.db, viewer)).toMatchObject({ mineCount: 0, othersCount: 1 });
});
