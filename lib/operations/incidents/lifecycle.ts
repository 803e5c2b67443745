// An incident's changes of state, each with its event, in the caller's transaction.
import { BelayError } from "@/lib/base";
import { type Author, type Incident, recordEvent, type Run, type Tx } from "@/lib/platform/db";
import { endEmergency, raiseEmergency } from "@/lib/team/notifications";

export type NewIncident = Pick<Incident, "title" | "severity" | "origin" | "hostId"> &
  Partial<Pick<Incident, "openKey" | "query">>;

const EMERGENCY_PREFIX = "incident:";

const OWN_TITLES = {
  breach: "A command broke a rule",
  unknown_outcome: "A command's outcome is unknown",
};

export async function getIncident(db: Tx, id: number): Promise<Incident> {
  const incident = await db.incident.findUnique({ where: { id } });
  if (!incident) throw new BelayError("not_found", `There is no incident ${id}.`);
  return incident;
}

export async function createIncident(
  tx: Tx,
  fields: NewIncident,
  cause: { by?: Author; runId?: number } = {},
): Promise<Incident> {
  const chartDueAt = fields.hostId !== null || fields.query ? new Date() : null;
  const firstKey = fields.openKey;
  const incident = await tx.incident.create({ data: { ...fields, firstKey, chartDueAt } });
  const { id: incidentId, title, severity, origin } = incident;
  const data = { incidentId, title, severity, origin };
  await recordEvent(tx, { type: "incident.opened", data, ...cause });
  return incident;
}

/** For a run that went wrong in a way that a person must look into. */
export async function openOwnIncident(
  tx: Tx,
  origin: keyof typeof OWN_TITLES,
  { id: runId, host }: Pick<Run, "id"> & { host: { id: number; name: string } },
): Promise<void> {
  const title = `${OWN_TITLES[origin]} on ${host.name}`;
  const openKey = `${origin}:${host.id}`;
  const fields = { title, severity: "critical", origin, hostId: host.id, openKey } as const;
  const open = await tx.incident.findUnique({ where: { openKey } });
  const { id: incidentId } = open ?? (await createIncident(tx, fields, { runId }));
  if (open) {
    await recordEvent(tx, { type: "incident.recurred", data: { incidentId, title }, runId });
    // Whoever acknowledged the first does not know of this one.
    await endIncidentEmergency(tx, incidentId);
  }
  await raiseEmergency(tx, EMERGENCY_PREFIX + incidentId, {
    type: "incident.opened",
    summary: title,
    details: [`It happened in run ${runId}, and is incident ${incidentId}.`],
    path: `/incidents/${incidentId}`,
    data: { incidentId, runId, host: host.name, origin },
  });
}

export async function endIncidentEmergency(tx: Tx, id: number): Promise<void> {
  await endEmergency(tx, EMERGENCY_PREFIX + id);
}

export function incidentIdOf(emergencyKey: string | null): number | undefined {
  if (!emergencyKey?.startsWith(EMERGENCY_PREFIX)) return undefined;
  return Number(emergencyKey.slice(EMERGENCY_PREFIX.length));
}

/** The first to acknowledge it owns it, unless someone does. Returns false if it needed none. */
export async function acknowledge(tx: Tx, id: number, by: { id: string }): Promise<boolean> {
  await endIncidentEmergency(tx, id);
  const { count } = await tx.incident.updateMany({
    where: { id, acknowledgedAt: null, resolvedAt: null },
    data: { acknowledgedAt: new Date() },
  });
  if (count === 0) return false;
  await tx.incident.updateMany({ where: { id, ownerId: null }, data: { ownerId: by.id } });
  await recordEvent(tx, { type: "incident.acknowledged", data: { incidentId: id }, by });
  return true;
}

/** Returns false if it was resolved already. */
export async function resolve(tx: Tx, id: number, by?: Author): Promise<boolean> {
  const { count } = await tx.incident.updateMany({
    where: { id, resolvedAt: null },
    data: { resolvedAt: new Date(), openKey: null },
  });
  if (count === 0) return false;
  // Its chart goes on a little past the end.
  await tx.incident.updateMany({
    where: { id, chartDueAt: { not: null } },
    data: { chartDueAt: new Date() },
  });
  await endIncidentEmergency(tx, id);
  await recordEvent(tx, { type: "incident.resolved", data: { incidentId: id }, by });
  return true;
}

/** The same trouble folds into it again, unless a newer incident collects that. False if it is open. */
export async function reopen(tx: Tx, id: number, by: { id: string }): Promise<boolean> {
  const { firstKey, hostId, query } = await getIncident(tx, id);
  const isTaken = firstKey && (await tx.incident.count({ where: { openKey: firstKey } }));
  const { count } = await tx.incident.updateMany({
    where: { id, resolvedAt: { not: null } },
    data: {
      resolvedAt: null,
      openKey: isTaken ? null : firstKey,
      chartDueAt: hostId !== null || query ? new Date() : null,
    },
  });
  if (count === 0) return false;
  await recordEvent(tx, { type: "incident.reopened", data: { incidentId: id }, by });
  await acknowledge(tx, id, by);
  return true;
}
