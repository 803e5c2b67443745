// Gathers what is known about an incident. It changes nothing, and runs nothing that a model wrote.
import type { CollaborationTask } from "@/lib/agents/analyst";
import { cleanText, formatBytes, messageOf, MINUTE_MS, plural } from "@/lib/base";
import { maskUntrusted } from "@/lib/engine/secrets";
import { resultOfStep } from "@/lib/operations/runs";
import type { Config, Context } from "@/lib/platform/context";
import { getHost, type Incident, isEvent, type Tx } from "@/lib/platform/db";
import { machineOf, openKubectl } from "@/lib/platform/machines";
import { describeLabels, nameAlert, readAlerts } from "../alerts/stored";
import type { Chart } from "../chart/saved";
import { describeSeries } from "../chart/series";
import { gatherCluster } from "./cluster/gather";
import { type Gathered, type Item, TEXT_CHARACTERS } from "./gathered";

const MOST_ALERTS = 3;
const MOST_LINES = 5;
const COMMANDS_BEFORE_MS = 6 * 60 * MINUTE_MS;

export async function gatherEvidence(
  { db, config }: Context,
  incident: Incident,
  chart: Chart | null,
): Promise<Pick<CollaborationTask, "evidence" | "missing_evidence">> {
  const gathered = [
    ...(await gatherReports(db, incident)),
    ...(await gatherPinnedCluster(db, config, incident)),
    ...(await gatherHost(db, config, incident)),
    gatherMetrics(chart),
    ...(await gatherCommands(db, incident)),
    ...(await gatherNotes(db, incident)),
  ];
  return {
    evidence: gathered
      .filter((it) => "text" in it)
      .map(({ title, text }, index) => ({
        evidence_id: `E${index + 1}`,
        title: cleanText(title),
        text: cleanText(maskUntrusted(text).slice(0, TEXT_CHARACTERS)),
      })),
    missing_evidence: gathered.flatMap((it) => ("missing" in it ? it.missing : [])),
  };
}

async function gatherReports(db: Tx, { id, title, origin }: Incident): Promise<Gathered[]> {
  if (origin !== "alert") return [{ title: "What was reported", text: title }];
  const alerts = await readAlerts(db, id, MOST_ALERTS);
  const unread = (await db.alert.count({ where: { incidentId: id } })) - alerts.length;
  const items = alerts.map((alert) => ({
    title: alert.resolvedAt ? "An alert that has resolved" : "An alert that is firing",
    text: [nameAlert(alert), alert.annotations.description, describeLabels(alert.labels)]
      .filter(Boolean)
      .join("\n"),
  }));
  const missing = `${plural(unread, "more alert was", "more alerts were")} not read.`;
  return unread > 0 ? [...items, { missing }] : items;
}

async function gatherPinnedCluster(
  db: Tx,
  config: Config,
  { id, hostId }: Incident,
): Promise<Gathered[]> {
  const host = hostId === null ? null : await getHost(db, hostId);
  if (!host?.kubeContext) return [];
  const facts = await machineOf(host, config).facts().catch(messageOf);
  if (typeof facts === "string")
    return [{ missing: "The cluster was not read, as its host cannot be reached." }];
  const labels = (await readAlerts(db, id, MOST_ALERTS)).map((alert) => alert.labels);
  return gatherCluster(openKubectl(facts, host.cwd, host.kubeContext), labels);
}

async function gatherHost(db: Tx, config: Config, { hostId }: Incident): Promise<Gathered[]> {
  if (hostId === null) return [{ missing: "The incident has no host, so none was measured." }];
  const host = await getHost(db, hostId);
  const { name } = host;
  const use = await machineOf(host, config).use().catch(messageOf);
  if (typeof use === "string") return [{ missing: maskUntrusted(use) }];
  const { diskPercent, freeBytes, memoryPercent } = use;
  const memory = `${Math.round(memoryPercent)}% of the memory is in use.`;
  const title = "The host, as measured now";
  if (diskPercent === null)
    return [{ title, text: memory }, { missing: `The disk of ${name} could not be read.` }];
  const disk = `The disk of ${name} is ${Math.round(diskPercent)}% full, with ${formatBytes(freeBytes)} free.`;
  return [{ title, text: `${disk}\n${memory}` }];
}

function gatherMetrics(chart: Chart | null): Gathered {
  if (!chart?.series.length)
    return { missing: `There are no metrics. ${chart?.problem ?? ""}`.trim() };
  const lines = chart.series.slice(0, MOST_LINES).map((it) => describeSeries(it, chart.unit));
  return { title: "Metrics around the incident", text: lines.join("\n") };
}

async function gatherCommands(db: Tx, { hostId, openedAt }: Incident): Promise<Item[]> {
  const endedAt = { gte: new Date(openedAt.getTime() - COMMANDS_BEFORE_MS) };
  const steps = await db.step.findMany({
    where: {
      run: { hostId: hostId ?? -1, OR: [{ endedAt: null }, { endedAt }] },
      status: { in: ["succeeded", "failed", "unknown"] },
      readOnly: false,
    },
    orderBy: { id: "desc" },
    take: MOST_LINES,
  });
  const lines = steps.map(({ command, status, ...step }) => {
    const breaches = resultOfStep(step)?.audit?.breaches ?? [];
    return [`${command} (${status})`, ...breaches.map(({ message }) => message)].join(" ");
  });
  return toItems("Changes that Belay ran there, newest first", lines);
}

async function gatherNotes(db: Tx, { id: incidentId }: Incident): Promise<Item[]> {
  const events = await db.event.findMany({
    where: { incidentId, type: "incident.noted" },
    orderBy: { seq: "desc" },
    take: MOST_LINES,
  });
  const notes = events.flatMap((it) => (isEvent(it, "incident.noted") ? it.data.note : []));
  return toItems("People's notes, newest first", notes);
}

function toItems(title: string, lines: string[]): Item[] {
  return lines.length > 0 ? [{ title, text: lines.join("\n") }] : [];
}
