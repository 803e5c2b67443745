import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase, readMigrations } from "@/lib/platform/storage";
import { PACKAGE_ROOT } from "@/lib/testing/belay";
import { openNotifying, soon } from "@/lib/testing/notifying";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { addChannel, removeChannel, testChannel } from "./channels";
import { listChannels, listDeliveries } from "./view";

test("a URL and a secret are in no row, event or view", async () => {
  const belay = await openNotifying();
  const { ctx, admin } = belay;
  const { channelId, secret } = await belay.channel("webhook", (it) =>
    it.writeHead(404).end(it.req.url),
  );
  await testChannel(ctx, admin, { channelId });
  await soon(async () => expect((await belay.deliveries())[0].status).toBe("failed"));

  const everything = JSON.stringify([
    await ctx.db.channel.findMany({ include: { deliveries: true } }),
    await ctx.db.event.findMany(),
    await listChannels(ctx.db, admin),
    await listDeliveries(ctx.db, admin),
  ]);
  expect(everything).toContain("channel.added");
  expect(everything).not.toContain("hidden_path");
  expect(everything).not.toContain(secret.slice("whsec_".length));
});

test("only an admin manages channels, and bad input is refused by name", async () => {
  const belay = await openNotifying();
  const { ctx, admin } = belay;
  const { url, channelId } = await belay.channel("slack");
  const approver = await belay.addUser("approver");
  for (const verb of [addChannel, testChannel, removeChannel]) {
    await expect(verb(ctx, approver, { channelId })).rejects.toThrow("needs the admin role");
  }

  const add = (fields) => addChannel(ctx, admin, { kind: "slack", name: "new", url, ...fields });
  for (const wrong of [url.slice(7), url.replace("http", "ftp"), `${url} x`, "http://["]) {
    await expect(add({ url: wrong })).rejects.toThrow("The URL must be a whole address");
  }
  await expect(add({ kind: "email" })).rejects.toThrow("slack or webhook");
  await expect(add({ name: " " })).rejects.toThrow("The name is empty");
  await expect(add({ name: url })).rejects.toThrow("cannot hold a URL");
  await expect(add({ name: "channel 1" })).rejects.toThrow("already named");
  for (let count = 1; count < 20; count++) await add({ name: `${count}`, url: ` ${url}\r\n` });
  await expect(add({})).rejects.toThrow("The limit is 20 channels");
});

test("a database from before notifications keeps its rows and gains the tables", async () => {
  const migrations = readMigrations(PACKAGE_ROOT);
  const file = join(scratchFolder(), "belay.db");
  const before = migrations.findIndex(({ name }) => name.endsWith("_notifications"));
  const old = openDatabase(file, migrations.slice(0, before));
  await old.setting.create({ data: { key: "limits", value: { approvalMinutes: 5 } } });
  await expect(old.channel.count()).rejects.toThrow();
  await old.$disconnect();

  const db = openDatabase(file, migrations);
  onTestFinished(() => db.$disconnect());
  expect(await db.setting.findMany()).toEqual([{ key: "limits", value: { approvalMinutes: 5 } }]);
  expect([await db.channel.count(), await db.delivery.count()]).toEqual([0, 0]);
});
