import { z } from "zod";
import {
  describedPayload,
  incidentFilter,
  listIncidents,
  receiveAlerts,
} from "@/lib/operations/incidents";
import { IncidentOrigin } from "@/lib/platform/db";
import { nextPage, READERS, type Route, route, SENDERS, time, toCursor } from "../route";

const incidentShape = z.object({
  id: z.int(),
  title: z.string(),
  status: z.enum(["open", "acknowledged", "resolved"]),
  severity: z.string(),
  origin: z.enum(IncidentOrigin),
  openedAt: time,
  acknowledgedAt: time.nullable(),
  resolvedAt: time.nullable(),
  host: z.string().nullable(),
  owner: z.string().nullable(),
  alertCount: z.int(),
  firingCount: z.int(),
  url: z.string(),
});

export const INCIDENT_ROUTES: Route[] = [
  route({
    method: "POST",
    path: "/alerts/alertmanager",
    summary: "Take Alertmanager's webhook, version 4",
    roles: SENDERS,
    // Its receiver reads it, and words its own complaints.
    input: z.unknown().meta(z.toJSONSchema(describedPayload, { io: "input" })),
    output: z.object({ added: z.int(), resolved: z.int(), repeated: z.int() }),
    hasNoRateLimit: true,
    answer: ({ ctx, input }) => receiveAlerts(ctx, input),
  }),
  route({
    method: "GET",
    path: "/incidents",
    summary: "List incidents, newest first. `open` takes in acknowledged ones.",
    roles: READERS,
    input: incidentFilter,
    output: z.object({ incidents: z.array(incidentShape), next: nextPage }),
    async answer({ ctx, input }) {
      const { incidents, next } = await listIncidents(ctx.db, input);
      return {
        incidents: incidents.map((incident) => ({
          ...incident,
          openedAt: incident.openedAt.toISOString(),
          acknowledgedAt: incident.acknowledgedAt?.toISOString() ?? null,
          resolvedAt: incident.resolvedAt?.toISOString() ?? null,
          host: incident.host?.name ?? null,
          owner: incident.owner?.name ?? null,
          alertCount: incident.alerts,
          firingCount: incident.firing,
          url: `${ctx.config.publicUrl}/incidents/${incident.id}`,
        })),
        next: toCursor(next),
      };
    },
  }),
];
