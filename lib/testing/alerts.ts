// Webhooks as Alertmanager writes them.

export function alertOf(fingerprint: string, changes: object = {}) {
  return {
    status: "firing",
    labels: { alertname: "DiskFull", instance: fingerprint, severity: "warning" },
    annotations: { summary: "The disk is 95% full" },
    startsAt: "2026-12-26T09:30:00.123456789Z",
    endsAt: "0001-01-01T00:00:00Z",
    generatorURL: "http://prometheus.example/graph?g0.expr=disk_used_percent+%3E+90&g0.tab=1",
    fingerprint,
    ...changes,
  };
}

export function webhookOf(alerts: object[], groupKey = '{}:{alertname="DiskFull"}') {
  return { version: "4", receiver: "belay", status: "firing", groupKey, commonLabels: {}, alerts };
}
