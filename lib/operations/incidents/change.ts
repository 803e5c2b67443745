import { z } from "zod";
import { BelayError, orBlank, rowId } from "@/lib/base";
import { getHost, recordEvent, type Tx } from "@/lib/platform/db";
import { forApprover } from "@/lib/team/auth";
import { queryInput } from "./chart/prometheus";
import { getIncident } from "./lifecycle";
import { incidentInput, severityInput } from "./respond";

/** A field that is left out stays as it is. */
const changeInput = incidentInput.extend({
  severity: severityInput.optional(),
  ownerId: orBlank(z.string("The owner is missing.")).optional(),
  hostId: orBlank(rowId).optional(),
  query: queryInput.optional(),
});

export const changeIncident = forApprover(changeInput, async (tx, actor, input) => {
  const { incidentId, ...wanted } = input;
  const before = await getIncident(tx, incidentId);
  const { severity, ownerId, hostId, query } = { ...before, ...wanted };
  const host = hostId === null ? null : await getHost(tx, hostId);
  const owner = ownerId === null ? null : await tx.user.findUnique({ where: { id: ownerId } });
  if (ownerId !== null && !owner) throw new BelayError("not_found", "That person has no account.");

  const changes = {
    ...(severity !== before.severity && { severity }),
    ...(ownerId !== before.ownerId && { owner: owner?.name ?? null }),
    ...(hostId !== before.hostId && { host: host?.name ?? null }),
    ...(query !== before.query && { query }),
  };
  if (Object.keys(changes).length === 0) return;
  const chartDueAt = "host" in changes || "query" in changes ? new Date() : undefined;
  await tx.incident.update({ where: { id: incidentId }, data: { ...wanted, chartDueAt } });
  const data = { incidentId, ...changes };
  await recordEvent(tx, { type: "incident.changed", data, by: actor });
});

/** Those who can act on an incident, and its present owner. */
export function listOwners(
  db: Tx,
  ownerId: string | null,
): Promise<{ id: string; name: string }[]> {
  return db.user.findMany({
    where: {
      OR: [{ disabledAt: null, role: { in: ["approver", "admin"] } }, { id: ownerId ?? "" }],
    },
    select: { id: true, name: true },
    orderBy: { name: "asc" },
  });
}
