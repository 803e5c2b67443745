import {
  type CollaborationTask,
  resultOfAnalysis,
  taskOfAnalysis,
  type TaskResult,
} from "@/lib/agents/analyst";
import { BelayError } from "@/lib/base";
import type { Analysis, Tx } from "@/lib/platform/db";
import type { TimelineEntry } from "./agent-entries";
import { readAlerts, type StoredAlert } from "./alerts/stored";
import { type Chart, chartOf } from "./chart/saved";
import { type IncidentRow, readIncidents } from "./list";
import { readTimeline } from "./timeline";

export type AnalysisView = Pick<Analysis, "id" | "model" | "thinking" | "endedAt"> & {
  task: CollaborationTask | null;
  result: TaskResult | null;
};

export interface IncidentView extends IncidentRow {
  /** Those that still fire come first. */
  someAlerts: StoredAlert[];
  /** Newest first. */
  analyses: AnalysisView[];
  timeline: TimelineEntry[];
  /** Whether the timeline lacks the start. */
  isCut: boolean;
  chart: Chart | null;
}

export const PAGE_LIMITS = { alerts: 20, events: 2000 };

/** Without limits, all of it. */
export async function viewIncident(
  db: Tx,
  id: number,
  limits?: typeof PAGE_LIMITS,
): Promise<IncidentView> {
  const [incident] = await readIncidents(db, { where: { id } });
  if (!incident) throw new BelayError("not_found", `There is no incident ${id}.`);
  const analyses = await db.analysis.findMany({
    where: { incidentId: id },
    orderBy: { id: "desc" },
  });
  const timeline = await readTimeline(db, incident, limits?.events);
  return {
    ...incident,
    someAlerts: await readAlerts(db, id, limits?.alerts),
    analyses: analyses.map((it) => ({
      ...it,
      task: taskOfAnalysis(it),
      result: resultOfAnalysis(it),
    })),
    timeline,
    isCut: !timeline.some(({ type }) => type === "incident.opened"),
    chart: await readSavedChart(db, id),
  };
}

export async function readSavedChart(db: Tx, id: number): Promise<Chart | null> {
  const incident = await db.incident.findUnique({
    where: { id },
    select: { id: true, chart: true },
  });
  return incident && chartOf(incident);
}
