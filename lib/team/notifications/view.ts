// What the Settings tab shows. No URL or secret is in it, sealed or not.
import type { Channel, Delivery, Tx } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { type Message, messageIn } from "./notify";

export type ChannelView = Pick<Channel, "id" | "name" | "kind">;

export interface DeliveryView
  extends
    Pick<Delivery, "id" | "status" | "at" | "tries" | "lastError">,
    Pick<Message, "type" | "summary" | "path"> {
  channel: string;
  /** Null unless it is queued for later. */
  nextTryAt: Date | null;
}

const RECENT = 30;

export function listChannels(db: Tx, actor: Actor): Promise<ChannelView[]> {
  requireRole(actor, "admin");
  return db.channel.findMany({
    select: { id: true, name: true, kind: true },
    orderBy: { id: "asc" },
  });
}

/** Newest first. A reminder appears when its time comes. */
export async function listDeliveries(db: Tx, actor: Actor): Promise<DeliveryView[]> {
  requireRole(actor, "admin");
  const now = new Date();
  const deliveries = await db.delivery.findMany({
    where: { at: { lte: now } },
    orderBy: [{ at: "desc" }, { id: "desc" }],
    take: RECENT,
    include: { channel: { select: { name: true, restUntil: true } } },
  });
  return deliveries.map((delivery) => {
    const { id, status, at, tries, lastError, dueAt, channel } = delivery;
    const { type, summary, path } = messageIn(delivery);
    const next = dueAt > channel.restUntil ? dueAt : channel.restUntil;
    const nextTryAt = status === "queued" && next > now ? next : null;
    return {
      id,
      status,
      at,
      tries,
      lastError,
      type,
      summary,
      path,
      channel: channel.name,
      nextTryAt,
    };
  });
}
