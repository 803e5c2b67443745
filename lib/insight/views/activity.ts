import { NOT_RECORDED } from "@/lib/operations/runs";
import type { RunStatus, Tx } from "@/lib/platform/db";

export interface DayOfRuns {
  day: string;
  finished: number;
  stopped: number;
  failed: number;
  other: number;
}

const DAYS = 14;
const DAY_NAME = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });

/** Runs by the day on which they began, in the server's time zone, oldest first. */
export function countRunsByDay(db: Tx, today: Date = new Date()): Promise<DayOfRuns[]> {
  const midnight = (daysAgo: number): Date =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo);
  const days = Array.from({ length: DAYS }, (_, index) => DAYS - 1 - index);
  return Promise.all(days.map((daysAgo) => countDay(db, midnight(daysAgo), midnight(daysAgo - 1))));
}

async function countDay(db: Tx, from: Date, until: Date): Promise<DayOfRuns> {
  const groups = await db.run.groupBy({
    by: "status",
    where: { createdAt: { gte: from, lt: until }, ...NOT_RECORDED },
    _count: true,
  });
  const count = (status: RunStatus): number =>
    groups.find((group) => group.status === status)?._count ?? 0;
  const [finished, stopped, failed] = [count("finished"), count("stopped"), count("failed")];
  const all = groups.reduce((sum, group) => sum + group._count, 0);
  return {
    day: DAY_NAME.format(from),
    finished,
    stopped,
    failed,
    other: all - finished - stopped - failed,
  };
}
