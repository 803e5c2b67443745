import { forCaller } from "@/app/_lib/caller";
import { rowId } from "@/lib/base";
import { readLiveOutput } from "@/lib/insight/views";

export function GET(
  request: Request,
  { params }: { params: Promise<{ stepId: string }> },
): Promise<Response> {
  return forCaller(request, async ({ db }) => {
    const { data: stepId } = rowId.safeParse((await params).stepId);
    if (!stepId) return Response.json({ error: "There is no such step." }, { status: 404 });
    return Response.json(await readLiveOutput(db, stepId));
  });
}
