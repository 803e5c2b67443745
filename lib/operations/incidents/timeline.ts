// One list of all that happened around an incident, read from the events.
import { batchesOf, fieldsOf, MINUTE_MS } from "@/lib/base";
import { type Event, type EventType, isEvent, keeperOf, keptBy, type Tx } from "@/lib/platform/db";
import { type AuditRow, toAuditRows } from "@/lib/team/audit";
import { readIncidentCalls, type TimelineEntry, withCalls } from "./agent-entries";
import type { Scope } from "./agents";

/** A change shortly before is a likely cause. */
const RULES_BEFORE_MS = 60 * MINUTE_MS;
const MOST_RUNS = 200;
const ROWS_AT_ONCE = 500;

const ALERTS = ["alert.fired", "alert.resolved"] as const;

const DECISIONS = ["approval.decided", "approval.glass_broken"] satisfies EventType[];

const RULE_CHANGES = [
  "rules.version_recorded",
  "rules.version_decided",
  "rules.reverted",
  "rules.fell_back",
  "rules.healed",
] satisfies EventType[];

/** A run's trace shows these. */
const TOO_FINE = [
  "rules.loaded",
  "prompt.packed",
  "context.measured",
  "context.extracted",
  "model.started",
  "model.answered",
  "retry.noticed",
  "approval.rechecked",
  "approval.inherited",
] satisfies EventType[];

/** Oldest first. With `most`, only the latest so many of the incident's own events are read. */
export async function readTimeline(
  db: Tx,
  incident: Scope,
  most?: number,
): Promise<TimelineEntry[]> {
  const where = { incidentId: incident.id };
  const own = await db.event.findMany({ where, orderBy: { seq: "desc" }, take: most });
  const calls = await readIncidentCalls(db, incident);
  const asked = calls.filter(({ fate }) => fate === "approved" || fate === "rejected");
  const decisions = { runId: { in: asked.map(({ runId }) => runId) }, type: { in: DECISIONS } };
  const all = [
    ...(await db.event.findMany({ where: decisions })),
    ...own,
    ...(await readRuns(db, incident, own)),
    ...(await readRuleChanges(db, incident)),
  ];
  const distinct = [...new Map(all.map((event) => [event.seq, event])).values()];
  const events = foldAlerts(distinct.sort((a, b) => a.seq - b.seq).filter(isWorthShowing));

  const people = await db.user.findMany({ select: { id: true, name: true } });
  const rows: AuditRow[] = [];
  for (const some of batchesOf(events, ROWS_AT_ONCE))
    rows.push(...(await toAuditRows(db, some, people)));
  const entries = rows.map((row, at) => ({ ...row, trace: traceOf(events[at]) }));
  return withCalls(entries, calls);
}

/** Those that it names, and any other that began or ran a command on its host while it was open. */
async function readRuns(db: Tx, incident: Scope, own: Event[]): Promise<Event[]> {
  const { hostId, openedAt, resolvedAt } = incident;
  const meanwhile = await db.run.findMany({
    where: { hostId: hostId ?? -1, createdAt: { gte: openedAt, lte: resolvedAt ?? undefined } },
    orderBy: { createdAt: "asc" },
    select: { id: true },
    take: MOST_RUNS,
  });
  const begunBefore = await db.run.findMany({
    where: {
      ...{ hostId: hostId ?? -1, createdAt: { lt: openedAt } },
      OR: [{ endedAt: null }, { endedAt: { gte: openedAt } }],
      events: { some: { type: "execution.started", at: { lte: resolvedAt ?? undefined } } },
    },
    select: { id: true },
    take: MOST_RUNS,
  });
  const named = own.flatMap(({ runId }) => runId ?? []).slice(0, MOST_RUNS);
  const runId = { in: [...named, ...[...begunBefore, ...meanwhile].map(({ id }) => id)] };
  return db.event.findMany({ where: { runId, type: { notIn: TOO_FINE } } });
}

async function readRuleChanges(db: Tx, { hostId, openedAt, resolvedAt }: Scope): Promise<Event[]> {
  const at = { gte: new Date(openedAt.getTime() - RULES_BEFORE_MS), lte: resolvedAt ?? undefined };
  const changes = await db.event.findMany({ where: { type: { in: RULE_CHANGES }, at } });
  const host = hostId === null ? null : await db.host.findUnique({ where: { id: hostId } });
  const sharers = host
    ? await db.host.findMany({ where: keptBy(keeperOf(host)), select: { id: true } })
    : [];
  return changes.filter(({ data }) => sharers.some(({ id }) => id === fieldsOf(data).hostId));
}

/** The check just before execution says nothing new when it passes. */
function isWorthShowing(event: Event): boolean {
  return !isEvent(event, "guard.checked") || !event.data.last || event.data.verdict === "deny";
}

/** Alerts that came within a minute, with nothing between them, are one entry. */
function foldAlerts(events: Event[]): Event[] {
  const folded: Event[] = [];
  for (const event of events) {
    const last = folded.at(-1);
    const isSame = last?.type === event.type && event.at.getTime() - last.at.getTime() <= MINUTE_MS;
    if (isSame && isEvent(last, ...ALERTS) && isEvent(event, ...ALERTS))
      last.data.count += event.data.count;
    else folded.push(event);
  }
  return folded;
}

function traceOf(event: Event | undefined): string | undefined {
  if (!event) return undefined;
  const { runId, seq, type, incidentId } = event;
  const { analysisId, versionId, sessionId } = fieldsOf(event.data);
  if (runId !== null) return `/runs/${runId}?span=${seq}`;
  if (analysisId) return `/incidents/${incidentId}#finding-${analysisId}`;
  if (sessionId) return `/agents/${sessionId}`;
  if (versionId) return `/rules/history/${versionId}`;
  return type.startsWith("alert.") ? `/incidents/${incidentId}#alerts` : undefined;
}
