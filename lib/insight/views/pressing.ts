import type { Tx } from "@/lib/platform/db";
import { listEmergencies, messageOfEmergency } from "@/lib/team/notifications";
import { pausedBy } from "@/lib/team/settings";

/** The latest run on a host after which a rule no longer held. */
export interface Breach {
  emergencyId: number;
  runId: number;
  host: string;
}

/** What every page must tell a person at once. */
export interface Pressing {
  waiting: number;
  running: number;
  unknownRunIds: number[];
  heldRunIds: number[];
  /** Those that nobody has acknowledged, and the number of other such emergencies. */
  breaches: Breach[];
  emergencies: number;
  pausedBy: string | null;
}

export async function findPressing(db: Tx): Promise<Pressing> {
  const open = await db.run.findMany({
    where: { status: { in: ["waiting", "running", "unknown", "held"] } },
    orderBy: { id: "asc" },
    select: { id: true, status: true },
  });
  const emergencies = await listEmergencies(db);
  const breaches = emergencies.flatMap((emergency): Breach[] => {
    const { origin, runId, host } = messageOfEmergency(emergency).data;
    if (origin !== "breach") return [];
    return [{ emergencyId: emergency.id, runId: Number(runId), host: String(host) }];
  });
  return {
    waiting: open.filter(({ status }) => status === "waiting").length,
    running: open.filter(({ status }) => status === "running").length,
    unknownRunIds: open.filter(({ status }) => status === "unknown").map(({ id }) => id),
    heldRunIds: open.filter(({ status }) => status === "held").map(({ id }) => id),
    breaches,
    emergencies: emergencies.length - breaches.length,
    pausedBy: await pausedBy(db),
  };
}
