import { chainedFields, EMPTY_HEAD, hashEvent, type Head } from "./chain";
import type { EventBody } from "./event-types";
import type { ActorKind } from "./generated/enums";
import type { Tx } from "./store";

/** A person, a key, or a person through their key. */
export interface Requester {
  id: string | null;
  key?: { id: number; name: string };
}

/** Who acted: one of those, or else the model or, by default, Belay itself. */
export type Author = Requester | "model" | "system";

export type NewEvent = EventBody & { by?: Author; runId?: number; stepId?: number };

const COUNTER = { name: "events" };

export async function recordEvent(tx: Tx, event: NewEvent): Promise<void> {
  const { by = "system", type, data, runId = null, stepId = null } = event;
  // This locks the counter until the commit, so two events never follow the same head.
  const counter = await tx.counter.upsert({
    where: COUNTER,
    create: { ...COUNTER, value: 1 },
    update: { value: { increment: 1 } },
  });
  const { id: userId, key }: Requester = typeof by === "string" ? { id: null } : by;
  const actorKind: ActorKind = userId ? "person" : by === "model" ? by : "system";
  const row = {
    seq: counter.value,
    at: new Date(),
    type,
    // What is hashed must be what is read back, which has no `undefined` or NaN.
    data: JSON.parse(JSON.stringify({ ...data, viaKey: key?.name })),
    runId,
    stepId,
    actorKind,
    userId,
  };
  const hash = hashEvent(counter.head ?? EMPTY_HEAD.hash, chainedFields(row));
  const { incidentId } = row.data;
  await tx.event.create({ data: { ...row, hash, incidentId }, select: { seq: true } });
  await tx.counter.updateMany({ where: COUNTER, data: { head: hash } });
}

export async function readHead(tx: Tx): Promise<Head> {
  const counter = await tx.counter.findUnique({ where: COUNTER });
  return { seq: counter?.value ?? 0, hash: counter?.head ?? EMPTY_HEAD.hash };
}
