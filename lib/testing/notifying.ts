// A Belay whose sender runs, with channels that lead to receivers on loopback.
import { onTestFinished, vi } from "vitest";
import type { ChannelKind } from "@/lib/platform/db";
import { startWork } from "@/lib/platform/jobs";
import { addChannel, notificationJobs } from "@/lib/team/notifications";
import { startReceiver } from "./receiver";
import { openRulebook, stating } from "./rulebook";

export async function openNotifying() {
  const belay = await openRulebook(stating("protect: host/a"));
  const { ctx, admin, host } = belay;
  const addSender = () => {
    const sender = startWork(ctx, [notificationJobs(ctx)]);
    onTestFinished(() => sender.stop());
    return sender;
  };
  const deliveries = () => ctx.db.delivery.findMany({ orderBy: { id: "asc" } });

  return {
    ...belay,
    sender: addSender(),
    addSender,
    deliveries,
    async channel(kind: ChannelKind, answer?: Parameters<typeof startReceiver>[0]) {
      const receiver = await startReceiver(answer);
      onTestFinished(receiver.close);
      const name = `channel ${(await ctx.db.channel.count()) + 1}`;
      const secret = await addChannel(ctx, admin, { kind, name, url: receiver.url });
      const { id: channelId } = await ctx.db.channel.findUniqueOrThrow({ where: { name } });
      return { ...receiver, secret, channelId };
    },
    async ask(command = "rm b") {
      const runId = await belay.command(command, host.id);
      return { runId, approval: await belay.pendingApproval(runId) };
    },
    /** Makes deliveries due, as if their time had come. */
    hurry: (id?: number) =>
      ctx.transact((tx) => tx.delivery.updateMany({ where: { id }, data: { dueAt: new Date() } })),
  };
}

export function soon<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 15_000, interval: 15 });
}
