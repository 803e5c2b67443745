// Alertmanager's webhook, version 4. Keys that Belay does not use are ignored.
// Nothing is refused for its size: Alertmanager would send the same group, and lose it, every time.
import { z } from "zod";
import { BelayError } from "@/lib/base";
import type { Labels } from "./stored";

const MOST_ALERTS = 5000;

const text = z.string("must be text");

/** Go writes an empty map as null. */
const pairs: z.ZodType<Labels> = z
  .record(text, text, "must be an object of names and texts")
  .nullish()
  .transform((it) => it ?? {});

const alertSchema = z.object(
  {
    status: z.enum(["firing", "resolved"], "must be firing or resolved"),
    fingerprint: text.regex(/^[!-~]{1,200}$/, "must be an id such as 5ef77f1f8a3ecd6e"),
    startsAt: z.iso
      .datetime({ offset: true, error: "must be a time such as 2027-01-05T09:30:00Z" })
      .transform((time) => new Date(time)),
    labels: pairs,
    annotations: pairs,
    generatorURL: z.string().optional().catch(undefined),
  },
  "must be an object",
);

const payloadSchema = z.object(
  {
    alerts: z
      .array(z.unknown(), "must be a list")
      .overwrite((alerts) => alerts.slice(0, MOST_ALERTS))
      .pipe(z.array(alertSchema)),
    groupKey: text.min(1, "is empty"),
    truncatedAlerts: z.int().min(0).optional().catch(undefined),
  },
  "must be a JSON object",
);

/** For the API's description, in which the list would otherwise be of anything. */
export const describedPayload = payloadSchema.extend({
  alerts: z.array(alertSchema),
});

export type SentAlert = z.output<typeof alertSchema>;

export interface Payload {
  groupKey: string;
  alerts: SentAlert[];
  /** How many more the group holds, which Alertmanager or Belay left out. */
  leftOut: number;
}

export function parsePayload(json: unknown): Payload {
  const { data, error } = payloadSchema.safeParse(json);
  if (data) {
    const { groupKey, alerts, truncatedAlerts = 0 } = data;
    const sent = (json as { alerts: unknown[] }).alerts.length;
    return { groupKey, alerts, leftOut: truncatedAlerts + sent - alerts.length };
  }
  const { path = [], message } = error.issues[0] ?? {};
  const field = z.core.toDotPath(path).slice(0, 300) || "The body";
  throw new BelayError("invalid", `${field} ${message}.`);
}
