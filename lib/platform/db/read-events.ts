// Two ways to read an event's data. A list passes over a damaged event with `isEvent`, and whatever
// acts on one event fails with `dataOf`. The hash chain and the export use neither: they read it raw.
import type { z } from "zod";
import { fieldsOf } from "@/lib/base";
import { EVENT_SCHEMAS, type EventBody, type EventData, type EventType } from "./event-types";
import type { ActorKind } from "./generated/enums";
import { damaged, parseStored } from "./json";
import type { Tx } from "./store";

const SCHEMAS: { [Type in EventType]: z.ZodType<EventData[Type]> } = EVENT_SCHEMAS;

/** Stands in a run's events for one that is damaged, or of no known type. */
type Unreadable = { type: "unreadable"; data: { problem: string } };

export type RecordedEvent = (EventBody | Unreadable) & {
  seq: number;
  at: Date;
  stepId: number | null;
  actorKind: ActorKind;
  userName: string | null;
};

/** Whether its data fits its type, and that is one of `types`, if any are given. */
export function isEvent<Row extends { type: string; data: unknown }, Type extends EventType>(
  row: Row,
  ...types: Type[]
): row is Row & Extract<EventBody, { type: Type }> {
  const isWanted = types.length === 0 || types.some((type) => type === row.type);
  return isWanted && isEventType(row.type) && SCHEMAS[row.type].validate(row.data);
}

function isEventType(type: string): type is EventType {
  return Object.hasOwn(SCHEMAS, type);
}

/** The data of an event that was found by this type. */
export function dataOf<Type extends EventType>(
  { seq, data }: { seq: number; data: unknown },
  type: Type,
): EventData[Type] {
  return parseStored(SCHEMAS[type], data, `Event.data of row ${seq}`);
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
  return rows.map(({ seq, at, type, data, stepId, actorKind, user }) => {
    const body: { type: string; data: unknown } = { type, data };
    const userName = nameWithKey(user?.name, keyOf(data)) ?? null;
    return {
      ...(isEvent(body) ? body : unreadable(seq, type)),
      seq,
      at,
      stepId,
      actorKind,
      userName,
    };
  });
}

function unreadable(seq: number, type: string): Unreadable {
  const { message } = damaged(`Event.data of row ${seq}`, `it does not fit the type ${type}`);
  return { type: "unreadable", data: { problem: message } };
}

/** The name of the API key through which an event came about, if one did. */
export function keyOf(data: unknown): string | undefined {
  const { viaKey } = fieldsOf(data);
  return typeof viaKey === "string" ? viaKey : undefined;
}

export function nameWithKey(person?: string, key?: string | null): string | undefined {
  if (!key) return person;
  return person ? `${person} (key “${key}”)` : `the key “${key}”`;
}
