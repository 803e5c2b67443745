import type { Tx } from "@/lib/db/store";
import { UNANSWERED } from "@/lib/notifications/notify";
import { pausedBy } from "@/lib/settings/pause";
import { BREACH } from "./outcome";

const BREACH_SHOWN_MS = 24 * 60 * 60 * 1000;
const BREACHES_NAMED = 5;

/** What every page must tell a person at once. */
export interface Pressing {
  waiting: number;
  running: number;
  unknownRunIds: number[];
  heldRunIds: number[];
  /** Those that nobody has acknowledged. */
  emergencies: number;
  /** The latest runs after which a rule no longer held. */
  breachRunIds: number[];
  pausedBy: string | null;
}

export async function findPressing(db: Tx): Promise<Pressing> {
  const open = await db.run.findMany({
    where: { status: { in: ["waiting", "running", "unknown", "held"] } },
    orderBy: { id: "asc" },
    select: { id: true, status: true },
  });
  const breaches = await db.run.findMany({
    where: {
      status: "failed",
      outcome: { startsWith: BREACH },
      endedAt: { gt: new Date(Date.now() - BREACH_SHOWN_MS) },
    },
    orderBy: { endedAt: "desc" },
    take: BREACHES_NAMED,
    select: { id: true },
  });
  return {
    waiting: open.filter(({ status }) => status === "waiting").length,
    running: open.filter(({ status }) => status === "running").length,
    unknownRunIds: open.filter(({ status }) => status === "unknown").map(({ id }) => id),
    heldRunIds: open.filter(({ status }) => status === "held").map(({ id }) => id),
    emergencies: await db.emergency.count({ where: UNANSWERED }),
    breachRunIds: breaches.map(({ id }) => id),
    pausedBy: await pausedBy(db),
  };
}
