// Alertmanager's webhook, version 4. Keys that Belay does not use are ignored.
import { z } from "zod";
import { BelayError } from "@/lib/errors";
import { formatNumber } from "@/lib/text/format";

const MOST_ALERTS = 5000;
const MOST_PAIRS = 100;

export type Labels = Record<string, string>;

function text(most: number): z.ZodString {
  return z.string("must be text").max(most, `is over ${formatNumber(most)} characters`);
}

function pairs(mostCharacters: number): z.ZodType<Labels> {
  return z
    .record(text(200), text(mostCharacters), "must be an object of short names and texts")
    .refine((it) => Object.keys(it).length <= MOST_PAIRS, `holds more than ${MOST_PAIRS} entries`);
}

/** Go writes an empty map as null. */
function optionalPairs(mostCharacters: number): z.ZodType<Labels> {
  return pairs(mostCharacters)
    .nullish()
    .transform((it) => it ?? {});
}

const alertSchema = z.object(
  {
    status: z.enum(["firing", "resolved"], "must be firing or resolved"),
    fingerprint: text(200).regex(/^[!-~]+$/, "must be an id such as 5ef77f1f8a3ecd6e"),
    startsAt: z.iso
      .datetime({ offset: true, error: "must be a time such as 2027-01-05T09:30:00Z" })
      .transform((time) => new Date(time)),
    labels: pairs(2000),
    annotations: optionalPairs(20_000),
    generatorURL: z.string().optional().catch(undefined),
  },
  "must be an object",
);

const payloadSchema = z.object(
  {
    // Counted first, so that too many are refused without being read.
    alerts: z
      .array(z.unknown(), "must be a list")
      .max(MOST_ALERTS, `holds more than ${formatNumber(MOST_ALERTS)} alerts`)
      .pipe(z.array(alertSchema)),
    groupKey: text(20_000).min(1, "is empty"),
  },
  "must be a JSON object",
);

/** For the API's description, in which the list would otherwise be of anything. */
export const describedPayload = payloadSchema.extend({
  alerts: z.array(alertSchema).max(MOST_ALERTS),
});

export type Payload = z.output<typeof payloadSchema>;
export type SentAlert = Payload["alerts"][number];

export function parsePayload(json: unknown): Payload {
  const { data, error } = payloadSchema.safeParse(json);
  if (data) return data;
  const { path = [], message } = error.issues[0] ?? {};
  const field = z.core.toDotPath(path).slice(0, 300) || "The body";
  throw new BelayError("invalid", `${field} ${message}.`);
}
