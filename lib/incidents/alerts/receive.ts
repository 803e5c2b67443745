// Stores a webhook: new alerts open or join incidents, repeats are counted, resolved ones close.
import { setImmediate } from "node:timers/promises";
import { recordEvent } from "@/lib/db/events";
import type { AlertRule } from "@/lib/db/generated/client";
import type { Store, Tx } from "@/lib/db/store";
import { sha256 } from "@/lib/digest";
import { BelayError } from "@/lib/errors";
import { groupBy } from "@/lib/group-by";
import { formatNumber } from "@/lib/text/format";
import { askForRule } from "../analysis/ask";
import { createIncident, resolve } from "../lifecycle";
import { describeIncident } from "./describe-incident";
import { type Ended, findNews, inBatches, type News } from "./match-known";
import { parseMatchers } from "./matchers";
import { parsePayload, type Payload } from "./payload";
import { nameAlert, severityOf, type Texts, toStoredTexts } from "./stored";

const MOST_WAITING = 2500;
const ANNOUNCE_MS = 1000;
const NAMES_RECORDED = 3;

interface Receipt {
  added: number;
  resolved: number;
  repeated: number;
}

/** Webhooks are stored one by one, so that a decision waits for one of them at most. */
const line = { last: Promise.resolve(), length: 0, hasNews: false, announcedAt: 0 };

export async function receiveAlerts(store: Store, json: unknown): Promise<Receipt> {
  const payload = parsePayload(json);
  if (line.length >= MOST_WAITING) {
    const message = `${formatNumber(MOST_WAITING)} webhooks wait to be stored. Send this one again.`;
    throw new BelayError("unavailable", message);
  }
  line.length += 1;
  const stored = line.last.then(() => store.db.$transaction((tx) => storeAlerts(tx, payload)));
  const leave = (): Promise<void> => {
    line.length -= 1;
    return setImmediate();
  };
  line.last = stored.then(leave, leave);

  const receipt = await stored;
  line.hasNews ||= receipt.added + receipt.resolved > 0;
  announce(store);
  return receipt;
}

/** Every announcement renders each open page again, so a storm makes only a few. */
function announce(store: Store): void {
  const isDue = line.length === 0 || Date.now() - line.announcedAt > ANNOUNCE_MS;
  if (!line.hasNews || !isDue) return;
  Object.assign(line, { hasNews: false, announcedAt: Date.now() });
  store.announce("state");
}

async function storeAlerts(tx: Tx, payload: Payload): Promise<Receipt> {
  const { added, ended, repeatedIds } = await findNews(tx, payload.alerts);
  for (const ids of inBatches(repeatedIds))
    await tx.alert.updateMany({ where: { id: { in: ids } }, data: { repeats: { increment: 1 } } });

  const mayBeOver = new Set<number>();
  for (const [incidentId, alerts] of groupBy(ended, (alert) => alert.incidentId)) {
    await endAlerts(tx, incidentId, alerts);
    mayBeOver.add(incidentId);
  }
  for (const [rule, alerts] of await groupByRule(tx, added)) {
    const incidentId = await addAlerts(tx, payload, rule, alerts);
    if (alerts.every(({ status }) => status === "resolved")) mayBeOver.add(incidentId);
  }
  for (const incidentId of mayBeOver) {
    const firing = await tx.alert.findFirst({ where: { incidentId, resolvedAt: null } });
    if (!firing) await resolve(tx, incidentId);
  }
  return { added: added.length, resolved: ended.length, repeated: repeatedIds.length };
}

async function groupByRule(
  tx: Tx,
  alerts: News["added"],
): Promise<Map<AlertRule | undefined, News["added"]>> {
  const rules = alerts.length > 0 ? await tx.alertRule.findMany({ orderBy: { id: "asc" } }) : [];
  const tests = rules.map((rule) => ({ rule, matches: parseMatchers(rule.matchers) }));
  return groupBy(alerts, ({ labels }) => tests.find(({ matches }) => matches(labels))?.rule);
}

/** All that one rule matches is one incident, however Alertmanager groups it. Returns its id. */
async function addAlerts(
  tx: Tx,
  { groupKey }: Payload,
  rule: AlertRule | undefined,
  sent: News["added"],
): Promise<number> {
  const alerts = sent.map((alert) => ({ ...alert, ...toStoredTexts(alert) }));
  const openKey = rule ? `rule:${rule.id}` : `group:${sha256(groupKey)}`;
  const open = await tx.incident.findUnique({ where: { openKey }, omit: { chart: true } });
  const { id: incidentId } =
    open ?? (await createIncident(tx, { ...(await describeIncident(tx, rule, alerts)), openKey }));

  await tx.alert.createMany({
    data: alerts.map(({ fingerprint, startsAt, round, labels, annotations, status }) => ({
      ...{ incidentId, fingerprint, startsAt, round, labels, annotations },
      resolvedAt: status === "resolved" ? new Date() : null,
    })),
  });
  for (const [status, some] of groupBy(alerts, (alert) => alert.status))
    await recordAlerts(
      tx,
      status === "firing" ? "alert.fired" : "alert.resolved",
      incidentId,
      some,
    );

  const firing = alerts.filter(({ status }) => status === "firing");
  if (open && open.severity !== "critical" && severityOf(firing) === "critical") {
    const change = { severity: "critical" } as const;
    await tx.incident.update({ where: { id: incidentId }, data: change });
    await recordEvent(tx, { type: "incident.changed", data: { incidentId, ...change } });
  }
  if (rule && !open && firing.length > 0) await askForRule(tx, incidentId, rule);
  return incidentId;
}

async function endAlerts(tx: Tx, incidentId: number, alerts: Ended[]): Promise<void> {
  for (const ids of inBatches(alerts.map(({ id }) => id)))
    await tx.alert.updateMany({ where: { id: { in: ids } }, data: { resolvedAt: new Date() } });
  const named = alerts.map((alert, at) => (at < NAMES_RECORDED ? toStoredTexts(alert) : alert));
  await recordAlerts(tx, "alert.resolved", incidentId, named);
}

function recordAlerts(
  tx: Tx,
  type: "alert.fired" | "alert.resolved",
  incidentId: number,
  alerts: Texts[],
): Promise<void> {
  const names = [...new Set(alerts.slice(0, NAMES_RECORDED).map(nameAlert))];
  return recordEvent(tx, { type, data: { incidentId, count: alerts.length, names } });
}
