import { z } from "zod";
import { wholeNumber } from "@/lib/base";
import type { Incident, Prisma, Tx } from "@/lib/platform/db";

export type IncidentStatus = "open" | "acknowledged" | "resolved";

export type IncidentRow = Omit<Incident, "chart"> & {
  status: IncidentStatus;
  host: { name: string } | null;
  owner: { name: string } | null;
  alerts: number;
  firing: number;
};

const BY_STATUS = {
  /** Acknowledged ones too. */
  open: { resolvedAt: null },
  resolved: { resolvedAt: { not: null } },
} satisfies Record<string, Prisma.IncidentWhereInput>;

export const incidentFilter = z.object({
  status: z.enum(["open", "resolved"], "status must be open or resolved.").optional(),
  cursor: wholeNumber("cursor", 1, 2 ** 31 - 1).optional(),
  limit: wholeNumber("limit", 1, 1000).default(50),
});

const NAME = { select: { name: true } };

/** Newest first. `next` is the `cursor` of the following page. */
export async function listIncidents(
  db: Tx,
  { status, cursor, limit }: z.output<typeof incidentFilter>,
): Promise<{ incidents: IncidentRow[]; next: number | undefined }> {
  const where = { ...(status && BY_STATUS[status]), id: { lt: cursor } };
  const found = await readIncidents(db, { where, take: limit + 1 });
  const incidents = found.slice(0, limit);
  return { incidents, next: found.length > limit ? incidents.at(-1)?.id : undefined };
}

export async function readIncidents(
  db: Tx,
  query: { where: Prisma.IncidentWhereInput; take?: number },
): Promise<IncidentRow[]> {
  const incidents = await db.incident.findMany({
    ...query,
    omit: { chart: true },
    include: { host: NAME, owner: NAME },
    orderBy: { id: "desc" },
  });
  const counts = await db.alert.groupBy({
    by: "incidentId",
    // A range, as a thousand ids are more than SQLite takes in one query.
    where: { incidentId: { gte: incidents.at(-1)?.id ?? 0, lte: incidents[0]?.id ?? 0 } },
    _count: { _all: true, resolvedAt: true },
  });
  const countsOf = new Map(counts.map(({ incidentId, _count }) => [incidentId, _count]));
  return incidents.map((incident) => {
    const { _all: alerts = 0, resolvedAt: resolved = 0 } = countsOf.get(incident.id) ?? {};
    return { ...incident, status: statusOf(incident), alerts, firing: alerts - resolved };
  });
}

function statusOf(incident: Pick<Incident, "acknowledgedAt" | "resolvedAt">): IncidentStatus {
  if (incident.resolvedAt) return "resolved";
  return incident.acknowledgedAt ? "acknowledged" : "open";
}
