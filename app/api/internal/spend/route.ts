import { forCaller } from "@/app/_lib/caller";
import { isBelayError } from "@/lib/base";
import { exportLedger } from "@/lib/team/spend";

/** The ledger as a CSV file: one `month`, or all of it. */
export function GET(request: Request): Promise<Response> {
  return forCaller(request, (ctx) => {
    const month = new URL(request.url).searchParams.get("month") ?? undefined;
    try {
      return new Response(exportLedger(ctx.db, month), {
        headers: {
          "content-type": "text/csv; charset=utf-8",
          "content-disposition": `attachment; filename="belay-spend-${month ?? "all"}.csv"`,
          "cache-control": "no-store",
        },
      });
    } catch (error) {
      if (!isBelayError(error, "invalid")) throw error;
      return Response.json({ error: error.message }, { status: 400 });
    }
  });
}
