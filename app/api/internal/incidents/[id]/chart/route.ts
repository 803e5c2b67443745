import { forCaller } from "@/app/_lib/caller";
import { readSavedChart } from "@/lib/incidents/view";
import { rowId } from "@/lib/input";

type Route = { params: Promise<{ id: string }> };

export function GET(request: Request, { params }: Route): Promise<Response> {
  return forCaller(request, async ({ db }) =>
    Response.json(await readSavedChart(db, rowId.safeParse((await params).id).data ?? 0)),
  );
}
