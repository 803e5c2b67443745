// The events of incidents and emergencies. A stored format, like the rest in event-types.ts.
import type { IncidentOrigin, Severity } from "./generated/enums";

interface OfIncident {
  incidentId: number;
}

/** `names` holds the first few. */
type Alerts = OfIncident & { count: number; names: string[] };

export interface IncidentEventData {
  "incident.opened": OfIncident & { title: string; severity: Severity; origin: IncidentOrigin };
  /** The same trouble came again while it was open. */
  "incident.recurred": OfIncident & { title: string };
  "incident.acknowledged": OfIncident;
  "incident.resolved": OfIncident;
  "incident.reopened": OfIncident;
  /** Alerts were taken as ended, as they had not been sent for so many hours. */
  "incident.alerts_quiet": OfIncident & { count: number; hours: number };
  /** A webhook's group held so many alerts more than were stored. */
  "incident.alerts_left_out": OfIncident & { count: number };
  /** Holds what changed. The owner and the host are given by name. */
  "incident.changed": OfIncident & {
    severity?: Severity;
    owner?: string | null;
    host?: string | null;
    query?: string | null;
  };
  "incident.noted": OfIncident & { note: string };
  "incident.task_skipped": OfIncident & { why: string };

  "alert.fired": Alerts;
  "alert.resolved": Alerts;

  "analysis.asked": OfIncident & { analysisId: number };
  /** `said` is the first claim, or why there is none. */
  "analysis.ended": OfIncident & {
    analysisId: number;
    status: "completed" | "refused" | "timed_out" | "failed";
    said: string;
  };

  "emergency.acknowledged": { emergencyId: number; summary: string };
  "model.went_down": { problem: string };
  "model.came_back": Record<string, never>;

  "settings.alert_rule_added": { ruleId: number; hostId: number; matchers: string; task: string };
  "settings.alert_rule_removed": { ruleId: number; matchers: string };
  "settings.prometheus_changed": { address: string | null };
}
