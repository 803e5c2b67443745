// Empties the outbox: channels side by side, and each channel's messages one at a time.
import { isBelayError } from "@/lib/base/errors";
import { unseal } from "@/lib/engine/secrets";
import type { Config, Context } from "@/lib/platform/context";
import type { Channel, Delivery } from "@/lib/platform/db";
import { startPolling, type Worker } from "@/lib/platform/jobs";
import { messageIn } from "./notify";
import {
  claimChannels,
  findDue,
  isStillWanted,
  recordDrop,
  recordTry,
  releaseChannel,
  TIME_LIMIT_MS,
} from "./outbox";
import { type Failure, type Post, post } from "./post";
import { slackBody } from "./slack";
import { signedHeaders, webhookBody } from "./webhook";

const POLL_MS = 1000;
const UNREADABLE =
  "The channel cannot be decrypted: it is damaged, or Belay's secret key has changed. Remove it and add it again.";

export function startSender(ctx: Context): Worker {
  const stopping = new AbortController();
  const inHand = new Set<Promise<void>>();

  async function claim(): Promise<void> {
    if (stopping.signal.aborted) return;
    for (const channel of await claimChannels(ctx.db)) {
      const sending: Promise<void> = sendNext(ctx, channel, stopping.signal)
        .catch(console.error)
        .finally(() => inHand.delete(sending));
      inHand.add(sending);
    }
  }

  const stopPolling = startPolling(ctx, POLL_MS, claim);

  return {
    async stop() {
      stopping.abort();
      await stopPolling();
      await Promise.all(inHand);
    },
  };
}

async function sendNext(ctx: Context, channel: Channel, stopping: AbortSignal): Promise<void> {
  const delivery = await findDue(ctx.db, channel.id);
  if (!delivery) {
    await releaseChannel(ctx.db, channel);
  } else if (await isStillWanted(ctx.db, delivery)) {
    const failure = await attempt(ctx.config, channel, delivery, stopping);
    // A try that Belay itself cut short does not count.
    if (failure && stopping.aborted) await releaseChannel(ctx.db, channel);
    else await ctx.transact((tx) => recordTry(tx, channel, delivery, failure));
  } else {
    await ctx.transact((tx) => recordDrop(tx, channel, delivery));
  }
}

async function attempt(
  config: Config,
  channel: Channel,
  delivery: Delivery,
  stopping: AbortSignal,
): Promise<Failure | null> {
  try {
    return await post(toPost(config, channel, delivery), TIME_LIMIT_MS, stopping);
  } catch (error) {
    if (isBelayError(error)) return { error: UNREADABLE };
    throw error;
  }
}

function toPost({ secret, publicUrl }: Config, channel: Channel, delivery: Delivery): Post {
  const url = unseal(channel.sealedUrl, secret);
  const message = messageIn(delivery);
  const link = publicUrl + message.path;
  if (channel.kind === "slack") return { url, body: slackBody(message, link) };
  const body = webhookBody(message, link, delivery.at);
  const signingSecret = unseal(channel.sealedSecret ?? "", secret);
  return { url, body, headers: signedHeaders(signingSecret, delivery.messageId, body, new Date()) };
}
