import { forKey } from "@/app/_lib/api";
import { incidentFilter, listIncidents, toPublicIncident } from "@/lib/incidents/list";
import { parseInput } from "@/lib/input";

export function GET(request: Request): Promise<Response> {
  return forKey(request, ["viewer", "approver", "admin"], async ({ db, config }) => {
    const asked = Object.fromEntries(new URL(request.url).searchParams);
    const { incidents, next } = await listIncidents(db, parseInput(incidentFilter, asked));
    return {
      incidents: incidents.map((incident) => toPublicIncident(incident, config.publicUrl)),
      next: next === undefined ? null : String(next),
    };
  });
}
