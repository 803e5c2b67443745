// Puts new alerts into incidents.
import { groupBy, sha256 } from "@/lib/base";
import { type AlertRule, type Incident, recordEvent, type Tx } from "@/lib/platform/db";
import { askAgainForRule, askForRule } from "../analysis/ask";
import { createIncident } from "../lifecycle";
import { describeIncident } from "./describe-incident";
import { readHostFinder } from "./find-host";
import type { News } from "./match-known";
import { parseMatchers } from "./matchers";
import { resolveIfNoneFires, resolveIfQuiet } from "./quiet";
import { cutLabels, isGraver, recordAlerts, severityOf, toStoredTexts } from "./stored";
import { tellChannels } from "./tell-channels";

/** An alert, and the incident that it belongs in. */
interface Filed {
  alert: News["added"][number];
  openKey: string;
  rule: AlertRule | undefined;
  hostId: number | undefined;
}

/** Returns the ids of the incidents that they opened or joined. */
export async function fileAlerts(
  tx: Tx,
  groupKey: string,
  added: News["added"],
): Promise<number[]> {
  if (added.length === 0) return [];
  const rules = await tx.alertRule.findMany({ orderBy: { id: "asc" } });
  const tests = rules.map((rule) => ({ rule, matches: parseMatchers(rule.matchers) }));
  const findHost = await readHostFinder(tx);
  const keyOfGroup = `group:${sha256(groupKey)}`;

  const filed = added.map((alert): Filed => {
    const labels = cutLabels(alert.labels);
    const rule = tests.find(({ matches }) => matches(labels))?.rule;
    const hostId = findHost(labels) ?? rule?.hostId;
    return { alert, rule, hostId, openKey: rule ? keyOfRule(rule, hostId) : keyOfGroup };
  });
  const incidentIds: number[] = [];
  for (const [openKey, together] of groupBy(filed, (it) => it.openKey))
    incidentIds.push(await addAlerts(tx, openKey, together));
  return incidentIds;
}

/** All that one rule matches on one host is one incident, however Alertmanager groups it. */
function keyOfRule(rule: AlertRule, hostId: number | undefined): string {
  return hostId === rule.hostId ? `rule:${rule.id}` : `rule:${rule.id}:host:${hostId}`;
}

async function addAlerts(tx: Tx, openKey: string, filed: Filed[]): Promise<number> {
  const alerts = filed.map(({ alert }) => ({ ...alert, ...toStoredTexts(alert) }));
  const firing = alerts.filter(({ status }) => status === "firing");
  const rule = filed[0]?.rule;
  const hostId = filed.find((it) => it.hostId !== undefined)?.hostId ?? null;

  const open = await findOpen(tx, openKey);
  const { id: incidentId } =
    open ??
    (await createIncident(tx, { ...(await describeIncident(tx, rule, hostId, alerts)), openKey }));
  const now = new Date();
  await tx.alert.createMany({
    data: alerts.map(({ fingerprint, startsAt, round, labels, annotations, status }) => ({
      ...{ incidentId, fingerprint, startsAt, round, labels, annotations, heardAt: now },
      resolvedAt: status === "resolved" ? now : null,
    })),
  });
  for (const [status, some] of groupBy(alerts, (alert) => alert.status)) {
    const type = status === "firing" ? "alert.fired" : "alert.resolved";
    await recordAlerts(tx, type, incidentId, some);
  }
  if (firing.length === 0) {
    await resolveIfNoneFires(tx, incidentId);
    return incidentId;
  }

  const severity = severityOf(firing);
  const isRaised = open && isGraver(severity, open.severity);
  if (isRaised) {
    await tx.incident.update({ where: { id: incidentId }, data: { severity } });
    await recordEvent(tx, { type: "incident.changed", data: { incidentId, severity } });
  }
  if (!open || isRaised) await tellChannels(tx, incidentId);
  if (rule) await (open ? askAgainForRule : askForRule)(tx, incidentId, rule);
  return incidentId;
}

async function findOpen(
  tx: Tx,
  openKey: string,
): Promise<Pick<Incident, "id" | "severity"> | null> {
  const query = { where: { openKey }, select: { id: true, severity: true } };
  const open = await tx.incident.findUnique(query);
  if (!open) return null;
  await resolveIfQuiet(tx, open.id);
  return tx.incident.findUnique(query);
}
