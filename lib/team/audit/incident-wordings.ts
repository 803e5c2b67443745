import { formatList, plural } from "@/lib/base";
import type { Wordings } from "./wording";

export const INCIDENT_WORDINGS: Wordings = {
  "incident.opened": ({ incidentId, title, severity }) => [
    `opened incident ${incidentId}, as ${severity}`,
    title,
  ],
  "incident.recurred": ({ incidentId, title }) => [
    `saw incident ${incidentId} happen again`,
    title,
  ],
  "incident.acknowledged": ({ incidentId }) => `acknowledged incident ${incidentId}`,
  "incident.resolved": ({ incidentId }) => `resolved incident ${incidentId}`,
  "incident.reopened": ({ incidentId }) => `reopened incident ${incidentId}`,
  "incident.alerts_quiet": ({ count, hours }) => [
    `took ${plural(count, "alert")} as ended, after ${hours} hours without a repeat`,
    "Alertmanager says nothing when a silenced alert ends. If it is sent again, it counts as new.",
  ],
  "incident.alerts_left_out": ({ count }) => [
    `is missing ${plural(count, "alert")} of the group`,
    "The group is over the receiver's max_alerts in Alertmanager, or over 5,000 alerts. Turn max_alerts off, or group by more labels.",
  ],
  "incident.changed": ({ incidentId, query, ...changes }) => {
    const set = Object.entries(changes).map(([name, value]) => `the ${name} to ${value ?? "none"}`);
    if (query !== undefined) set.push(query === null ? "the query to none" : "the query");
    return [`set ${formatList(set)} on incident ${incidentId}`, query];
  },
  "incident.session_changed": ({ sessionId, isAttached }) =>
    `${isAttached ? "attached" : "detached"} agent session ${sessionId}`,
  "incident.noted": ({ incidentId, note }) => [`wrote a note on incident ${incidentId}`, note],
  "incident.task_skipped": ({ why }) => ["did not start the alert rule's task", why],

  "alert.fired": ({ count, names }) => [`received ${plural(count, "alert")}`, names.join("\n")],
  "alert.resolved": ({ count, names }) => [
    `heard that ${plural(count, "alert")} had resolved`,
    names.join("\n"),
  ],

  "analysis.asked": () => "asked the analyst",
  "analysis.ended": ({ status, said }) => [
    status === "completed" ? "gave a finding" : "got no finding from the analyst",
    said,
  ],

  "emergency.acknowledged": ({ summary }) => ["acknowledged an emergency", summary],
  "model.went_down": ({ problem }) => ["found the model down", problem],
  "model.came_back": () => "found the model working again",

  "settings.alert_rule_added": ({ matchers, task }, { host }) => [
    `added an alert rule for ${host}`,
    `${matchers}\nTask: ${task}`,
  ],
  "settings.alert_rule_removed": ({ matchers }) => ["removed an alert rule", matchers],
  "settings.prometheus_changed": ({ address }) => [
    address ? "named a Prometheus" : "removed the Prometheus",
    address,
  ],
};
