import { forKey, readJson } from "@/app/_lib/api";
import { MAX_BODY_BYTES } from "@/lib/incidents/alerts/payload";
import { receiveAlerts } from "@/lib/incidents/alerts/receive";

export function POST(request: Request): Promise<Response> {
  return forKey(request, ["agent", "approver", "admin"], async (ctx) =>
    receiveAlerts(ctx, await readJson(request, MAX_BODY_BYTES)),
  );
}
