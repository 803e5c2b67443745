// Incidents, from the alerts that open them to their timelines and postmortems.
export { acknowledgeEmergency } from "./acknowledge-emergency";
export type { TimelineEntry } from "./agent-entries";
export { changeSession, readIncidentSessions } from "./agents";
export { describedPayload } from "./alerts/payload";
export { receiveAlerts } from "./alerts/receive";
export {
  addAlertRule,
  alertRuleInput,
  createAlertRule,
  dropAlertRule,
  listAlertRules,
  removeAlertRule,
  type RuleView,
} from "./alerts/rules";
export { describeLabels, nameAlert, type StoredAlert } from "./alerts/stored";
export { askAnalyst } from "./analysis/ask";
export { analysisJobs } from "./analysis/worker";
export { changeIncident, listOwners } from "./change";
export { readPrometheusAddress, savePrometheus } from "./chart/prometheus";
export type { Chart, Series } from "./chart/saved";
export { formatValue } from "./chart/series";
export { openOwnIncident } from "./lifecycle";
export {
  incidentFilter,
  type IncidentRow,
  type IncidentStatus,
  listIncidents,
  readIncidents,
} from "./list";
export { writePostmortem } from "./postmortem";
export {
  acknowledgeIncident,
  addNote,
  openIncident,
  reopenIncident,
  resolveIncident,
  workOnIncident,
} from "./respond";
export { noteOutcomeKnown } from "./settled";
export {
  type AnalysisView,
  type IncidentView,
  PAGE_LIMITS,
  readSavedChart,
  viewIncident,
} from "./view";
export { watchCharts, watchEmergencies } from "./watch";
