// Trouble of Belay's own. The team is told again and again, until someone answers or it is over.
import { MINUTE_MS } from "@/lib/base";
import type { Emergency, Store, Tx } from "@/lib/platform/db";
import { type Message, messageOfEmergency, notify, UNANSWERED } from "./notify";

export const REMINDER_MINUTES = 15;

/** Does nothing while one with this key lasts, acknowledged or not. */
export async function raiseEmergency(tx: Tx, openKey: string, message: Message): Promise<void> {
  if (await tx.emergency.count({ where: { openKey } })) return;
  const { id } = await tx.emergency.create({
    data: { openKey, message, remindAt: nextReminder() },
  });
  await notify(tx, message, { subject: { kind: "emergency", id } });
}

/** Returns whether there was one. */
export async function endEmergency(tx: Tx, openKey: string): Promise<boolean> {
  const data = { openKey: null, remindAt: null };
  return (await tx.emergency.updateMany({ where: { openKey }, data })).count > 0;
}

export function listEmergencies(db: Tx): Promise<Emergency[]> {
  return db.emergency.findMany({ where: UNANSWERED, orderBy: { id: "asc" } });
}

export async function remindOfEmergencies(store: Store): Promise<void> {
  const due = { remindAt: { lte: new Date() } };
  for (const emergency of await store.db.emergency.findMany({ where: due })) {
    const { id } = emergency;
    const first = messageOfEmergency(emergency);
    const reminder: Message = {
      ...first,
      type: "emergency.reminder",
      details: [...first.details, "Reminder: nobody has acknowledged this."],
      data: { ...first.data, about: first.type },
    };
    await store.transact(async (tx) => {
      const data = { remindAt: nextReminder() };
      const { count } = await tx.emergency.updateMany({ where: { id, ...due }, data });
      if (count === 1) await notify(tx, reminder, { subject: { kind: "emergency", id } });
    });
  }
}

function nextReminder(): Date {
  return new Date(Date.now() + REMINDER_MINUTES * MINUTE_MS);
}
