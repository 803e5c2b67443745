import { fieldsOf } from "@/lib/base";
import { type Event, keyOf, nameWithKey, type Tx } from "@/lib/platform/db";
import { describeEvent, type Description } from "./describe";

export type AuditRow = Pick<Event, "seq" | "at" | "type" | "actorKind" | "runId"> &
  Description & {
    who: string;
    /** The one that the event names, or else that of its run or incident. */
    host?: string;
    /** Of the step that the event is about. Masked. */
    command?: string;
    version?: { id: number; number: number };
  };

/** Puts events into words, with what their ids stand for. */
export async function toAuditRows(
  db: Tx,
  events: Event[],
  people: { id: string; name: string }[],
): Promise<AuditRow[]> {
  const among = (ids: unknown[]): { id: { in: number[] } } => ({
    id: { in: ids.filter(Number.isSafeInteger) as number[] },
  });
  const [hosts, versions, steps, runs, incidents] = await Promise.all([
    db.host.findMany({ select: { id: true, name: true, keeperId: true } }),
    db.ruleVersion.findMany({
      where: among(events.map((event) => fieldsOf(event.data).versionId)),
      select: { id: true, number: true },
    }),
    db.step.findMany({
      where: among(events.map(({ stepId }) => stepId)),
      select: { id: true, command: true },
    }),
    db.run.findMany({
      where: among(events.map(({ runId }) => runId)),
      select: { id: true, hostId: true },
    }),
    db.incident.findMany({
      where: among(events.map(({ incidentId }) => incidentId)),
      select: { id: true, hostId: true },
    }),
  ]);
  const nameOf = (userId: unknown): string => byId(people, userId)?.name ?? "an unknown person";

  return events.map((event) => {
    const { seq, at, type, data, actorKind, runId } = event;
    const { hostId, versionId, userId } = fieldsOf(data);
    const version = byId(versions, versionId);
    const isShared = type.startsWith("rules.") && hosts.some(({ keeperId }) => keeperId === hostId);
    const description = describeEvent(type, data, {
      host:
        (byId(hosts, hostId)?.name ?? "an unknown host") +
        (isShared ? " and the hosts that share them" : ""),
      version: version ? `version ${version.number}` : "an unknown version",
      user: nameOf(userId),
    });
    const person = actorKind === "person" ? nameOf(event.userId) : undefined;
    const who =
      nameWithKey(person, keyOf(data))?.replace(/^the key/, "The key") ??
      (actorKind === "model" ? "The model" : "Belay");
    const command = ownCommand(event) ?? byId(steps, event.stepId)?.command;
    const subject = byId(runs, runId) ?? byId(incidents, event.incidentId);
    const host = byId(hosts, hostId ?? subject?.hostId)?.name;
    return { seq, at, type, actorKind, runId, who, host, command, version, ...description };
  });
}

/** The chain covers this one, and not the step's. A retry holds the earlier, refused command. */
function ownCommand(event: Event): string | undefined {
  const { command } = fieldsOf(event.data);
  return typeof command === "string" && event.type !== "retry.noticed" ? command : undefined;
}

function byId<Row extends { id: unknown }>(rows: Row[], id: unknown): Row | undefined {
  return rows.find((row) => row.id === id);
}
