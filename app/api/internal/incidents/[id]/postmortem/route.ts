import { download, forCaller } from "@/app/_lib/caller";
import { rowId } from "@/lib/base";
import { viewIncident, writePostmortem } from "@/lib/operations/incidents";

type Route = { params: Promise<{ id: string }> };

export function GET(request: Request, { params }: Route): Promise<Response> {
  return forCaller(request, async ({ db, config }) => {
    const id = rowId.safeParse((await params).id).data ?? 0;
    return download(`incident-${id}.md`, "text/markdown", async () =>
      writePostmortem(await viewIncident(db, id), config.publicUrl),
    );
  });
}
