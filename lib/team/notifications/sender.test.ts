import { expect, test } from "vitest";
import { Leases } from "@/lib/platform/jobs/leases";
import { openNotifying, soon } from "@/lib/testing/notifying";
import { removeChannel, testChannel } from "./channels";
import { notify } from "./notify";
import { recordTry } from "./outbox";
import { notificationJobs } from "./sender";
import { listDeliveries } from "./view";

const MESSAGE = { type: "rules.pending", summary: "s", details: [], path: "/", data: {} };
const queue = ({ ctx }) => ctx.transact((tx) => notify(tx, MESSAGE));
const claimChannels = (db) =>
  new Leases(db, "channel", "other").claim(notificationJobs({ db }).due());
const reach = (belay, rows) =>
  soon(async () => expect(await belay.deliveries()).toMatchObject(rows));

test("a failure is tried again under the same id, ever later, and given up at the ninth", async () => {
  const belay = await openNotifying();
  const { received } = await belay.channel("webhook", (it) => it.writeHead(503).end());
  await queue(belay);
  for (const [index, seconds] of [5, 30, 120, 300, 900, 1800, 3600, 7200].entries()) {
    await reach(belay, [{ status: "queued", tries: index + 1 }]);
    const [{ dueAt }] = await belay.deliveries();
    expect((dueAt - received[index].at) / 1000).toBeCloseTo(seconds, -1);
    await belay.hurry();
  }
  await reach(belay, [{ status: "failed", tries: 9, lastError: "The receiver answered 503." }]);
  expect(new Set(received.map((it) => it.headers["webhook-id"] + it.body)).size).toBe(1);
});

test("Retry-After holds back all of a channel's messages", async () => {
  const belay = await openNotifying();
  const { ctx, admin } = belay;
  const { received } = await belay.channel("webhook", (it, count) =>
    it.writeHead(count === 1 ? 429 : 200, { "retry-after": "600" }).end(),
  );
  await queue(belay);
  await queue(belay);
  await reach(belay, [{ tries: 1 }, { tries: 0 }]);
  expect(await claimChannels(ctx.db)).toEqual([]);
  const [{ nextTryAt }] = await listDeliveries(ctx.db, admin);
  expect(nextTryAt - received[0].at).toBeGreaterThanOrEqual(600_000);

  await ctx.db.channel.updateMany({ data: { restUntil: new Date() } });
  await belay.hurry();
  await reach(belay, [{ status: "sent" }, { status: "sent" }]);
});

test("a silent channel holds up nothing, and what a stop cut short is sent afterwards", async () => {
  const belay = await openNotifying();
  const silent = await belay.channel("webhook", (it, count) => count > 1 && it.end());
  await belay.channel("webhook");
  await queue(belay);
  await reach(belay, [{ status: "queued" }, { status: "sent" }]);
  expect((await belay.ended(await belay.command("ls", belay.host.id))).status).toBe("finished");
  await soon(() => expect(silent.received).toHaveLength(1));

  await belay.sender.stop();
  await reach(belay, [{ status: "queued", tries: 0 }, {}]);
  belay.addSender();
  await reach(belay, [{ status: "sent", tries: 1 }, {}]);
});

test("several senders send each message once, in order", async () => {
  const belay = await openNotifying();
  const { received } = await belay.channel("webhook");
  belay.addSender();
  belay.addSender();
  for (let count = 0; count < 10; count++) await queue(belay);
  await reach(belay, Array(10).fill({ status: "sent" }));
  const ids = (await belay.deliveries()).map(({ messageId }) => messageId);
  expect(received.map(({ headers }) => headers["webhook-id"])).toEqual(ids);
});

test("a dead sender's lease runs out, and its late word changes nothing", async () => {
  const belay = await openNotifying();
  const { db } = belay.ctx;
  await belay.sender.stop();
  await belay.channel("webhook");
  await queue(belay);
  const [[held], [delivery]] = [await claimChannels(db), await belay.deliveries()];
  expect(await claimChannels(db)).toEqual([]);

  await db.channel.updateMany({ data: { leaseUntil: new Date(Date.now() - 1) } });
  belay.addSender();
  await reach(belay, [{ status: "sent" }]);
  await recordTry(db, held, delivery, { error: "late" });
  await reach(belay, [{ status: "sent", lastError: null }]);
});

test("requests and reminders are dropped once the approval is decided or overdue", async () => {
  const belay = await openNotifying();
  await belay.sender.stop();
  const { received } = await belay.channel("webhook");
  await belay.approve((await belay.ask()).runId);
  const { approval } = await belay.ask("touch c");
  await belay.stopWorker();
  await belay.ctx.db.approval.update({
    where: { id: approval.id },
    data: { expiresAt: new Date() },
  });
  await belay.hurry();
  belay.addSender();
  await reach(belay, Array(4).fill({ status: "dropped" }));
  expect(received).toEqual([]);
});

test("a transaction that fails queues nothing, and old deliveries are deleted", async () => {
  const belay = await openNotifying();
  await belay.channel("webhook");
  const failing = belay.ctx.transact(async (tx) => {
    await notify(tx, MESSAGE);
    throw new Error("undone");
  });
  await expect(failing).rejects.toThrow("undone");
  expect(await belay.deliveries()).toEqual([]);

  await queue(belay);
  await reach(belay, [{ status: "sent" }]);
  const [old] = await belay.deliveries();
  await belay.ctx.db.delivery.updateMany({ data: { at: new Date(0) } });
  await queue(belay);
  await reach(belay, [{ id: old.id + 1, status: "sent" }]);
});

test("a test goes to one channel, once, and names a changed key", async () => {
  const belay = await openNotifying();
  const { ctx, admin } = belay;
  await belay.channel("webhook");
  const { channelId } = await belay.channel("webhook");
  ctx.config.secret = "another";
  await testChannel(ctx, admin, { channelId });
  const lastError = expect.stringContaining("Remove it and add it again");
  await reach(belay, [{ channelId, status: "failed", tries: 1, lastError }]);

  await removeChannel(ctx, admin, { channelId });
  expect(await belay.deliveries()).toEqual([]);
  await expect(testChannel(ctx, admin, { channelId })).rejects.toThrow("has been removed");
});
