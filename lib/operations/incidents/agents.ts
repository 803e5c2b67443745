// Which agents' calls belong to an incident: those on its host while it was open, and those attached.
import { hostname } from "node:os";
import { z } from "zod";
import { BelayError, rowId, switchInput } from "@/lib/base";
import { readSessions, type SessionRow, withPlace } from "@/lib/operations/runs";
import {
  formerNamesOf,
  type Host,
  type Incident,
  type Prisma,
  recordEvent,
  type Tx,
} from "@/lib/platform/db";
import { forApprover } from "@/lib/team/auth";
import { getIncident } from "./lifecycle";

export type Scope = Pick<Incident, "id" | "hostId" | "openedAt" | "resolvedAt">;

const MOST_SESSIONS = 50;

export async function callsOf(db: Tx, incident: Scope): Promise<Prisma.HookCallWhereInput> {
  const { id, hostId, openedAt, resolvedAt } = incident;
  const host = hostId === null ? null : await db.host.findUnique({ where: { id: hostId } });
  const attached = await db.agentSession.findMany({
    where: { incidentId: id },
    select: { id: true },
  });
  const calledAt = { gte: openedAt, lte: resolvedAt ?? undefined };
  return {
    OR: [
      // All of such a session, since what it did before is a likely cause.
      { sessionId: { in: attached.map((it) => it.id) } },
      ...(host ? [{ calledAt, OR: placesOf(host).map(withPlace) }] : []),
    ],
  };
}

export async function readIncidentSessions(db: Tx, incident: Scope): Promise<SessionRow[]> {
  const groups = await db.hookCall.groupBy({
    by: "sessionId",
    where: await callsOf(db, incident),
    orderBy: { sessionId: "desc" },
    take: MOST_SESSIONS,
  });
  const id = { in: groups.flatMap(({ sessionId }) => sessionId ?? []) };
  return readSessions(db, { where: { OR: [{ id }, { incidentId: incident.id }] } });
}

/** The practice host is only a folder, so work on its machine is not work on it. */
function placesOf(host: Host): string[] {
  const { kind, name, address, kubeContext } = host;
  const machine = kind === "local" ? hostname() : address?.replace(/^.*@|:\d+$/g, "");
  return [name, ...formerNamesOf(host), machine, kubeContext].filter(
    (it) => typeof it === "string",
  );
}

const changeInput = z.object({ incidentId: rowId, sessionId: rowId, isAttached: switchInput });

/** A session is attached to one incident at a time. */
export const changeSession = forApprover(changeInput, async (tx, by, data) => {
  const { incidentId, sessionId: id, isAttached } = data;
  await getIncident(tx, incidentId);
  const session = await tx.agentSession.findUnique({ where: { id } });
  if (!session) throw new BelayError("not_found", `There is no session ${id}. Choose another.`);
  if (isAttached === (session.incidentId === incidentId)) return;
  if (isAttached && session.incidentId !== null) {
    const remedy = "Detach it there first.";
    throw new BelayError("conflict", `It is attached to incident ${session.incidentId}. ${remedy}`);
  }
  await tx.agentSession.update({
    where: { id },
    data: { incidentId: isAttached ? incidentId : null },
  });
  await recordEvent(tx, { type: "incident.session_changed", data, by });
});
