import { forCaller } from "@/app/_lib/caller";
import { isBelayError } from "@/lib/base";
import { exportAudit } from "@/lib/team/audit";

/** The whole audit log, as a JSON Lines file. */
export function GET(request: Request): Promise<Response> {
  return forCaller(request, async (ctx, actor) => {
    const today = new Date().toISOString().slice(0, 10);
    const headers = {
      "content-type": "application/x-ndjson; charset=utf-8",
      "content-disposition": `attachment; filename="belay-audit-${today}.jsonl"`,
      "cache-control": "no-store",
    };
    try {
      return new Response(await exportAudit(ctx, actor), { headers });
    } catch (error) {
      if (!isBelayError(error, "forbidden")) throw error;
      return Response.json({ error: error.message }, { status: 403 });
    }
  });
}
