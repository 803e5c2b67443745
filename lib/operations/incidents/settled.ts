import type { Requester, Tx } from "@/lib/platform/db";
import { acknowledge, endIncidentEmergency } from "./lifecycle";

/**
 * Ends the emergency about unknown outcomes on a run's host, once none is left. Whoever settled the
 * last one has seen the incident, and so acknowledges it.
 */
export async function noteOutcomeKnown(tx: Tx, runId: number, by?: Requester): Promise<void> {
  const { hostId } = await tx.run.findUniqueOrThrow({ where: { id: runId } });
  if (await tx.step.count({ where: { status: "unknown", run: { hostId } } })) return;
  const incident = await tx.incident.findUnique({
    where: { openKey: `unknown_outcome:${hostId}` },
    select: { id: true },
  });
  if (!incident) return;
  if (by?.id) await acknowledge(tx, incident.id, { ...by, id: by.id });
  else await endIncidentEmergency(tx, incident.id);
}
