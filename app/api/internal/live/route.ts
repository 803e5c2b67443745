import { forCaller } from "@/app/_lib/caller";
import { findActor } from "@/lib/auth/sessions";
import { streamChanges } from "@/lib/server/change-stream";

export function GET(request: Request): Promise<Response> {
  return forCaller(request, (ctx) => {
    const mayListen = async (): Promise<boolean> => Boolean(await findActor(ctx, request.headers));
    return new Response(streamChanges(ctx, mayListen), {
      headers: {
        "content-type": "text/event-stream",
        "cache-control": "no-store, no-transform",
        "x-accel-buffering": "no",
      },
    });
  });
}
