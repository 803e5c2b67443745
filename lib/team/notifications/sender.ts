// Empties the outbox: channels side by side, and each channel's messages one at a time.
import { isBelayError } from "@/lib/base";
import { unseal } from "@/lib/engine/secrets";
import type { Config, Context } from "@/lib/platform/context";
import type { Channel, Delivery } from "@/lib/platform/db";
import type { JobKind } from "@/lib/platform/jobs";
import { messageIn } from "./notify";
import { findDue, isDue, isStillWanted, recordDrop, recordTry } from "./outbox";
import { type Failure, type Post, post } from "./post";
import { slackBody } from "./slack";
import { signedHeaders, webhookBody } from "./webhook";

const TIME_LIMIT_MS = 10_000;
const UNREADABLE =
  "The channel cannot be decrypted: it is damaged, or Belay's secret key has changed. Remove it and add it again.";

/** The leased row is the channel, which keeps its messages in order. */
export function notificationJobs(ctx: Context): JobKind<"channel"> {
  return {
    table: "channel",
    task: "send",
    pollMs: 1000,
    // Outlasts a try even if a stall of the database keeps it from being renewed.
    leaseMs: 2 * TIME_LIMIT_MS,
    haltsWhenLost: true,
    due: () => ({ restUntil: { lte: new Date() }, deliveries: { some: isDue() } }),
    work: (channel, halt) => sendNext(ctx, channel, halt),
  };
}

async function sendNext(ctx: Context, channel: Channel, halt: AbortSignal): Promise<void> {
  const delivery = await findDue(ctx.db, channel.id);
  if (!delivery) return;
  if (!(await isStillWanted(ctx.db, delivery)))
    return ctx.transact((tx) => recordDrop(tx, channel, delivery));
  const failure = await attempt(ctx.config, channel, delivery, halt);
  // A try that Belay itself cut short does not count.
  if (failure && halt.aborted) return;
  await ctx.transact((tx) => recordTry(tx, channel, delivery, failure));
}

async function attempt(
  config: Config,
  channel: Channel,
  delivery: Delivery,
  halt: AbortSignal,
): Promise<Failure | null> {
  try {
    return await post(toPost(config, channel, delivery), TIME_LIMIT_MS, halt);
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
