import { download, forCaller } from "@/app/_lib/caller";
import { exportAudit } from "@/lib/team/audit";

/** The whole audit log, as a JSON Lines file. */
export function GET(request: Request): Promise<Response> {
  return forCaller(request, (ctx, actor) => {
    const today = new Date().toISOString().slice(0, 10);
    return download(`belay-audit-${today}.jsonl`, "application/x-ndjson", () =>
      exportAudit(ctx, actor),
    );
  });
}
