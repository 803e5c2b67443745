import { download, forCaller } from "@/app/_lib/caller";
import { exportLedger } from "@/lib/team/spend";

/** The ledger as a CSV file: one `month`, or all of it. */
export function GET(request: Request): Promise<Response> {
  return forCaller(request, (ctx) => {
    const month = new URL(request.url).searchParams.get("month") ?? undefined;
    return download(`belay-spend-${month ?? "all"}.csv`, "text/csv", () =>
      exportLedger(ctx.db, month),
    );
  });
}
