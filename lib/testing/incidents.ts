// A Belay whose analyst works, with short ways to send it alerts.
import { onTestFinished } from "vitest";
import {
  addAlertRule,
  receiveAlerts,
  analysisJobs,
  viewIncident,
} from "@/lib/operations/incidents";
import { startWork } from "@/lib/platform/jobs";
import { webhookOf } from "./alerts";
import { openBelay } from "./belay";

export async function openIncidents(options?: Parameters<typeof openBelay>[0]) {
  const belay = await openBelay(options);
  const { ctx, admin, practice } = belay;
  const analyst = startWork(ctx, [analysisJobs(ctx)]);
  onTestFinished(() => analyst.stop());
  return {
    ...belay,
    analyst,
    send: (alerts: object[], groupKey?: string) => receiveAlerts(ctx, webhookOf(alerts, groupKey)),
    view: (id = 1) => viewIncident(ctx.db, id),
    addRule: (fields = {}) =>
      addAlertRule(ctx, admin, {
        ...{ matchers: 'alertname="DiskFull"', task: "free up disk space", hostId: practice.id },
        ...fields,
      }),
  };
}
