import { randomUUID } from "node:crypto";
import { z } from "zod";
import { jsonColumn, storedFigure, type SubjectKind, type Tx } from "@/lib/platform/db";

/** Receivers rely on these and on each one's `data`: add to them, and to docs/reference/notifications.md. */
const messageType = z.enum([
  "approval.requested",
  "approval.reminder",
  "agent.glass_broken",
  "rules.pending",
  "budget.warning",
  "attention.regressed",
  "run.held",
  "incident.opened",
  "incident.alerted",
  "incident.storm",
  "rules.fallback",
  "model.down",
  "disk.full",
  "emergency.reminder",
  "test",
]);

/** A stored format. It leaves the machine, so all of its text must be masked already. */
const messageSchema = z.object({
  type: messageType,
  /** What matters most, in one line. */
  summary: z.string(),
  command: z.string().optional(),
  /** Further lines for a person. A program gets `data` instead. */
  details: z.array(z.string()),
  /** The page to link to. */
  path: z.string(),
  data: z.record(z.string(), z.union([z.string(), storedFigure])),
});

export type MessageType = z.output<typeof messageType>;
export type Message = z.output<typeof messageSchema>;

export const messageIn = jsonColumn("Delivery", "message", messageSchema);
export const messageOfEmergency = jsonColumn("Emergency", "message", messageSchema);

/** The emergencies that are still pending. */
export const UNANSWERED = { remindAt: { not: null } };

interface Sending {
  /** Not before this. */
  at?: Date;
  /** The message is dropped once this is no longer pending. */
  subject?: { kind: SubjectKind; id: number };
  /** Left out, every channel gets it. */
  channelId?: number;
}

/** Queues a message in the transaction that it tells of, so that neither happens without the other. */
export async function notify(tx: Tx, message: Message, sending: Sending = {}): Promise<void> {
  const { at = new Date(), subject, channelId } = sending;
  const channels = await tx.channel.findMany({ where: { id: channelId }, select: { id: true } });
  await tx.delivery.createMany({
    data: channels.map(({ id }) => ({
      channelId: id,
      messageId: `msg_${randomUUID()}`,
      message,
      subjectKind: subject?.kind,
      subjectId: subject?.id,
      at,
      dueAt: at,
    })),
  });
}
