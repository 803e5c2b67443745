import { forCaller } from "@/app/_lib/caller";
import { isBelayError, rowId } from "@/lib/base";
import { viewIncident, writePostmortem } from "@/lib/operations/incidents";

type Route = { params: Promise<{ id: string }> };

export function GET(request: Request, { params }: Route): Promise<Response> {
  return forCaller(request, async ({ db, config }) => {
    const id = rowId.safeParse((await params).id).data ?? 0;
    try {
      return new Response(writePostmortem(await viewIncident(db, id), config.publicUrl), {
        headers: {
          "content-type": "text/markdown; charset=utf-8",
          "content-disposition": `attachment; filename="incident-${id}.md"`,
          "cache-control": "no-store",
        },
      });
    } catch (error) {
      if (!isBelayError(error, "not_found")) throw error;
      return Response.json({ error: error.message }, { status: 404 });
    }
  });
}
