import { chainedFields, EMPTY_HEAD, hashEvent, type Head } from "./chain";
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

const COUNTER = { name: "events" };

export async function recordEvent(tx: Tx, event: NewEvent): Promise<void> {
  const { by = "system", type, data, runId = null, stepId = null } = event;
  // This locks the counter until the commit, so two events never follow the same head.
  const counter = await tx.counter.upsert({
    where: COUNTER,
    create: { ...COUNTER, value: 1 },
    update: { value: { increment: 1 } },
  });
  const row = {
    seq: counter.value,
    at: new Date(),
    type,
    // What is hashed must be what is read back, which has no `undefined` or NaN.
    data: JSON.parse(JSON.stringify(data)) as Prisma.InputJsonObject,
    runId,
    stepId,
    actorKind: typeof by === "string" ? by : ("person" as const),
    userId: typeof by === "string" ? null : by.id,
  };
  const hash = hashEvent(counter.head ?? EMPTY_HEAD.hash, chainedFields(row));
  const incidentId = "incidentId" in data ? (data.incidentId as number | undefined) : undefined;
  await tx.event.create({ data: { ...row, hash, incidentId }, select: { seq: true } });
  await tx.counter.updateMany({ where: COUNTER, data: { head: hash } });
}

export async function readHead(tx: Tx): Promise<Head> {
  const counter = await tx.counter.findUnique({ where: COUNTER });
  return { seq: counter?.value ?? 0, hash: counter?.head ?? EMPTY_HEAD.hash };
}

export async function readRunEvents(
  tx: Tx,
  runId: number,
  typePrefix?: string,
): Promise<RecordedEvent[]> {
  const rows = await tx.event.findMany({
    where: { runId, type: { startsWith: typePrefix } },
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
