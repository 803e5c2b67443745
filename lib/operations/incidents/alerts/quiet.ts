// Alertmanager never reports the end of an alert that is silenced, inhibited or muted at the time.
// It does repeat those that fire, so an alert that is no longer sent is taken as ended.
import { HOUR_MS } from "@/lib/base";
import { type Prisma, recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { resolve } from "../lifecycle";

/** Past Alertmanager's default `repeat_interval` of 4 hours. */
const OVERDUE_HOURS = 5;
/** Past the intervals of 12 and 24 hours that many teams set. */
const GIVEN_UP_HOURS = 25;

function quietFor(hours: number): Prisma.AlertWhereInput {
  return { resolvedAt: null, heardAt: { lt: new Date(Date.now() - hours * HOUR_MS) } };
}

export async function endQuietAlerts(store: Store): Promise<void> {
  const incidents = await store.db.incident.findMany({
    where: { resolvedAt: null, alerts: { some: quietFor(GIVEN_UP_HOURS) } },
    select: { id: true },
  });
  for (const { id } of incidents) await store.transact((tx) => endQuiet(tx, id, GIVEN_UP_HOURS));
}

/** Resolves an incident whose firing alerts are all overdue, so that a new alert does not join it. */
export async function resolveIfQuiet(tx: Tx, incidentId: number): Promise<void> {
  const where = { incidentId, resolvedAt: null, NOT: quietFor(OVERDUE_HOURS) };
  if (!(await tx.alert.findFirst({ where, select: { id: true } })))
    await endQuiet(tx, incidentId, OVERDUE_HOURS);
}

export async function resolveIfNoneFires(tx: Tx, incidentId: number): Promise<void> {
  const where = { incidentId, resolvedAt: null };
  if (!(await tx.alert.findFirst({ where, select: { id: true } }))) await resolve(tx, incidentId);
}

async function endQuiet(tx: Tx, incidentId: number, hours: number): Promise<void> {
  const { count } = await tx.alert.updateMany({
    where: { incidentId, ...quietFor(hours) },
    data: { resolvedAt: new Date() },
  });
  if (count === 0) return;
  await recordEvent(tx, { type: "incident.alerts_quiet", data: { incidentId, count, hours } });
  await resolveIfNoneFires(tx, incidentId);
}
