// An incident as a Markdown document. Belay fills in the record, and leaves the judgement to people.
import { asPercent } from "@/lib/agents/analyst";
import { formatDuration, formatUtc } from "@/lib/base";
import { reveal } from "@/lib/engine/guard";
import { describeLabels, nameAlert } from "./alerts/stored";
import { describeSeries } from "./chart/series";
import type { TimelineEntry } from "./agent-entries";
import type { AnalysisView, IncidentView } from "./view";

export function writePostmortem(incident: IncidentView, publicUrl: string): string {
  const { id, title, chart, analyses, someAlerts, timeline } = incident;
  const blocks = [
    `# Incident ${id}: ${asText(title)}`,
    describeFacts(incident, publicUrl),
    "## Impact\n\n_Who was affected, and for how long?_",
    "## Cause\n\n_What went wrong, and why was it possible?_",
    "## Actions\n\n_What will keep it from happening again, and who does it?_",
    section(
      "Alerts",
      someAlerts.map(
        (alert) =>
          `- ${asText(nameAlert(alert))}, from ${inUtc(alert.startsAt)}, ` +
          `${alert.resolvedAt ? `resolved ${inUtc(alert.resolvedAt)}` : "still firing"}: ` +
          asCode(describeLabels(alert.labels)),
      ),
    ),
    section(
      "Metrics",
      (chart?.series ?? []).map((series) => `- ${asText(describeSeries(series, chart?.unit))}`),
    ),
    ...analyses.toReversed().map(describeAnalysis),
    section(
      "Timeline",
      timeline.map((entry) => describeEntry(entry, publicUrl)),
    ),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function describeFacts(incident: IncidentView, publicUrl: string): string {
  const { openedAt } = incident;
  const after = (at: Date | null): string =>
    at ? `${inUtc(at)}, after ${formatDuration(at.getTime() - openedAt.getTime())}` : "no";
  return [
    `- Severity: ${incident.severity}`,
    `- Host: ${asText(incident.host?.name ?? "none")}`,
    `- Owner: ${asText(incident.owner?.name ?? "nobody")}`,
    `- Opened: ${inUtc(openedAt)}`,
    `- Acknowledged: ${after(incident.acknowledgedAt)}`,
    `- Resolved: ${after(incident.resolvedAt)}`,
    `- Record: <${publicUrl}/incidents/${incident.id}>`,
  ].join("\n");
}

function describeAnalysis({ id, model, task, result }: AnalysisView): string {
  if (!result?.artifact) return "";
  const { claims, limitations } = result.artifact;
  return section(`Finding ${id}, as claimed by the model ${asText(model ?? "")}`, [
    ...claims.map(
      ({ statement, evidence_ids, confidence }) =>
        `- Claim: ${asText(statement)} (${evidence_ids.join(", ")}; ${asPercent(confidence)} sure)`,
    ),
    ...limitations.map((limitation) => `- Limitation: ${asText(limitation)}`),
    ...(task?.evidence ?? []).map(
      ({ evidence_id, title, text }) => `- ${evidence_id}, ${asText(title)}: ${asText(text)}`,
    ),
  ]);
}

function describeEntry(entry: TimelineEntry, publicUrl: string): string {
  const { at, who, actorKind, action, command, detail, trace } = entry;
  const link = trace ? ` ([trace](${publicUrl}${trace}))` : "";
  return [
    `- ${inUtc(at)}, ${actorKind}: **${asText(who)}** ${asText(action)}${link}`,
    ...(command ? [describePart("Command", command, asCode)] : []),
    ...(detail ? [describePart("Detail", detail, asText)] : []),
  ].join("\n");
}

/** Text of several lines goes into a code block, which keeps its breaks and indents. */
function describePart(name: string, text: string, inline: (line: string) => string): string {
  if (!text.includes("\n")) return `  - ${name}: ${inline(text)}`;
  const fence = "`".repeat(Math.max(3, mostBackticks(text) + 1));
  const lines = [fence, ...text.split("\n").map(reveal), fence];
  return [`  - ${name}:`, ...lines.map((line) => `    ${line}`)].join("\n");
}

function section(heading: string, items: string[]): string {
  return items.length > 0 ? `## ${heading}\n\n${items.join("\n")}` : "";
}

function inUtc(at: Date): string {
  return `${formatUtc(at)} UTC`;
}

/** On one line, where no reader makes a link, an image or a tag of it. */
function asText(text: string): string {
  const line = reveal(text.replace(/\s*\n\s*/g, " / "));
  return line.replace(/[\\`*_[\]<>&|~$@#]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/g, "\\$&");
}

/** Its fence is longer than any run of backticks in it. */
function asCode(text: string): string {
  const longest = mostBackticks(text);
  const fence = "`".repeat(longest + 1);
  const pad = longest > 0 ? " " : "";
  return `${fence}${pad}${reveal(text)}${pad}${fence}`;
}

function mostBackticks(text: string): number {
  return Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
}
