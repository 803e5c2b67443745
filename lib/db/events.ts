import type { EventBody } from "./event-types";
import type { Prisma } from "./generated/client";
import type { ActorKind } from "./generated/enums";
import type { Tx } from "./store";

/** Who acted: a person, or else the model or, by default, Belay itself. */
export type Author = { id: string } | "model" | "system";

export type NewEvent = EventBody & { by?: Author; runId?: number; stepId?: number };

export type RecordedEvent = EventBody & {
  seq: number;
  at: Date;
  stepId: number | null;
  actorKind: ActorKind;
  userName: string | null;
};

export async function recordEvent(tx: Tx, event: NewEvent): Promise<void> {
  const { by = "system", type, data, runId, stepId } = event;
  const counter = await tx.counter.upsert({
    where: { name: "events" },
    create: { name: "events", value: 1 },
    update: { value: { increment: 1 } },
  });
  await tx.event.create({
    data: {
      seq: counter.value,
      at: new Date(),
      type,
      data: data as Prisma.InputJsonObject,
      runId,
      stepId,
      ...(typeof by === "string" ? { actorKind: by } : { actorKind: "person", userId: by.id }),
    },
    select: { seq: true },
  });
}

export async function readRunEvents(tx: Tx, runId: number): Promise<RecordedEvent[]> {
  const rows = await tx.event.findMany({
    where: { runId },
    orderBy: { seq: "asc" },
    include: { user: { select: { name: true } } },
  });
  return rows.map(({ seq, at, type, data, stepId, actorKind, user }) => ({
    ...({ type, data } as EventBody),
    seq,
    at,
    stepId,
    actorKind,
    userName: user?.name ?? null,
  }));
}
