import { forCaller } from "@/app/_lib/caller";
import { rowId } from "@/lib/base";
import { readSavedChart } from "@/lib/operations/incidents";

type Route = { params: Promise<{ id: string }> };

export function GET(request: Request, { params }: Route): Promise<Response> {
  return forCaller(request, async ({ db }) =>
    Response.json(await readSavedChart(db, rowId.safeParse((await params).id).data ?? 0)),
  );
}
