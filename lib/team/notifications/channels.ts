import { z } from "zod";
import { BelayError, parseInput, rowId, typedText } from "@/lib/base";
import { seal } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { type Author, type Channel, ChannelKind, recordEvent, type Tx } from "@/lib/platform/db";
import { type Actor, forAdmin, requireRole } from "@/lib/team/auth";
import { type Message, notify } from "./notify";
import { newSigningSecret } from "./webhook";

const MAX_CHANNELS = 20;

export const channelInput = z.object({
  kind: z.enum(ChannelKind, "The kind must be slack or webhook."),
  name: typedText("The name", 60).refine(
    (name) => !name.includes("://"),
    "The name is shown and recorded, so it cannot hold a URL.",
  ),
  url: typedText("The URL", 2000)
    .refine(
      (url) => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url),
      "The URL must be a whole address with no spaces, starting with https:// or http://.",
    )
    .transform((url) => new URL(url).href),
});

const chosenChannel = z.object({ channelId: rowId });

/** Returns a webhook's signing secret, which cannot be had again. */
export async function addChannel(
  ctx: Context,
  actor: Actor,
  input: unknown,
): Promise<string | undefined> {
  requireRole(actor, "admin");
  const { kind, name, url } = parseInput(channelInput, input);
  const signingSecret = kind === "webhook" ? newSigningSecret() : undefined;
  const sealedUrl = seal(url, ctx.config.secret);
  const sealedSecret = signingSecret ? seal(signingSecret, ctx.config.secret) : null;
  await ctx.transact((tx) => createChannel(tx, actor, { kind, name, sealedUrl, sealedSecret }));
  return signingSecret;
}

export async function createChannel(
  tx: Tx,
  by: Author,
  channel: Pick<Channel, "kind" | "name" | "sealedUrl" | "sealedSecret">,
): Promise<void> {
  const { kind, name } = channel;
  if (await tx.channel.findUnique({ where: { name } })) {
    throw new BelayError("conflict", `A channel is already named ${name}. Choose another name.`);
  }
  if ((await tx.channel.count()) >= MAX_CHANNELS) {
    throw new BelayError("invalid", `The limit is ${MAX_CHANNELS} channels. Remove one first.`);
  }
  const { id: channelId } = await tx.channel.create({ data: channel });
  await recordEvent(tx, { type: "channel.added", data: { channelId, name, kind }, by });
}

/** Goes through the outbox, so that it tests what a real message meets. */
export const testChannel = forAdmin(chosenChannel, async (tx, actor, { channelId }) => {
  const { name } = await getChannel(tx, channelId);
  const message: Message = {
    type: "test",
    summary: `A test of the channel ${name}`,
    details: [`Sent by ${actor.name}.`],
    path: "/settings/notifications",
    data: {},
  };
  await notify(tx, message, { channelId });
});

export const removeChannel = forAdmin(chosenChannel, async (tx, actor, { channelId }) =>
  dropChannel(tx, actor, await getChannel(tx, channelId)),
);

/** Its deliveries go with it, sent or not. */
export async function dropChannel(
  tx: Tx,
  by: Author,
  { id: channelId, name }: Channel,
): Promise<void> {
  await tx.channel.delete({ where: { id: channelId } });
  await recordEvent(tx, { type: "channel.removed", data: { channelId, name }, by });
}

async function getChannel(tx: Tx, id: number): Promise<Channel> {
  const channel = await tx.channel.findUnique({ where: { id } });
  if (channel) return channel;
  throw new BelayError("not_found", "This channel has been removed. Reload the page.");
}
