// An alert as Belay keeps it, and what it reads from its labels.
import { z } from "zod";
import { cleanText, oneLine } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { type Alert, jsonColumn, recordEvent, type Severity, type Tx } from "@/lib/platform/db";

const NAME_CHARACTERS = 160;
const NAMES_RECORDED = 3;
const MOST_CHARACTERS = { name: 200, label: 2000, annotation: 20_000 };
const CUT = "… (cut short)";
const MILDEST_FIRST: Severity[] = ["info", "warning", "critical"];

export type StoredAlert = Omit<Alert, keyof Texts> & Texts;
export type Texts = { labels: Labels; annotations: Labels };

const labelsSchema = z.record(z.string(), z.string());
export type Labels = z.output<typeof labelsSchema>;

export const labelsOf = jsonColumn("Alert", "labels", labelsSchema);
export const annotationsOf = jsonColumn("Alert", "annotations", labelsSchema);

/** Masked first, since a secret that is cut in two may no longer look like one. */
export function toStoredTexts({ labels, annotations }: Texts): Texts {
  return {
    labels: cutLabels(toSafe(labels)),
    annotations: cutLabels(toSafe(annotations), MOST_CHARACTERS.annotation),
  };
}

export function cutLabels(pairs: Labels, most: number = MOST_CHARACTERS.label): Labels {
  return Object.fromEntries(
    Object.entries(pairs).map(([name, value]) => [
      cut(name, MOST_CHARACTERS.name),
      cut(value, most),
    ]),
  );
}

function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  // The cut must leave no half of a surrogate pair.
  return text.slice(0, most - CUT.length).replace(/[\uD800-\uDBFF]$/, "") + CUT;
}

/** A value is masked along with its name, since `password` is what gives it away. */
function toSafe(pairs: Labels): Labels {
  const entries = Object.entries(pairs).map(([name, value]): [string, string] => {
    const [safeName, text] = [cleanText(name), cleanText(value)];
    const masked = maskText(`${safeName}: ${text}`);
    const isNameWhole = masked.startsWith(`${safeName}: `);
    return isNameWhole
      ? [safeName, masked.slice(safeName.length + 2)]
      : [maskText(safeName), maskText(text)];
  });
  return Object.fromEntries(entries);
}

/** Those that still fire come first. */
export async function readAlerts(
  db: Tx,
  incidentId: number,
  take?: number,
): Promise<StoredAlert[]> {
  const alerts = await db.alert.findMany({
    where: { incidentId },
    orderBy: [{ resolvedAt: { sort: "desc", nulls: "first" } }, { id: "asc" }],
    take,
  });
  return alerts.map((it) => ({ ...it, labels: labelsOf(it), annotations: annotationsOf(it) }));
}

/** Takes texts as they were sent, or as they are stored. */
export function recordAlerts(
  tx: Tx,
  type: "alert.fired" | "alert.resolved",
  incidentId: number,
  alerts: Texts[],
): Promise<void> {
  const names = new Set(alerts.slice(0, NAMES_RECORDED).map(toStoredTexts).map(nameAlert));
  return recordEvent(tx, { type, data: { incidentId, count: alerts.length, names: [...names] } });
}

export function nameAlert({ labels, annotations }: Texts): string {
  const name = [labels.alertname, annotations.summary].filter(Boolean).join(": ");
  const line = oneLine(name) || "An alert with no name";
  const start = [...line].slice(0, NAME_CHARACTERS).join("");
  return start === line ? line : `${start}…`;
}

export function describeLabels(labels: Labels): string {
  const pairs = Object.entries(labels).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return `{${pairs.join(", ")}}`;
}

export function isGraver(severity: Severity, than: Severity): boolean {
  return MILDEST_FIRST.indexOf(severity) > MILDEST_FIRST.indexOf(than);
}

/** The gravest among them. An alert that names none is a warning. */
export function severityOf(alerts: Pick<Texts, "labels">[]): Severity {
  const words = alerts.map(({ labels }) => labels.severity?.trim() ?? "");
  if (words.some((it) => /^(critical|page|emergency|fatal|error|high|p1)$/i.test(it)))
    return "critical";
  return words.every((it) => /^(info|none|low)$/i.test(it)) ? "info" : "warning";
}
