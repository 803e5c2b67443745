import { forCaller } from "@/app/_lib/caller";
import { streamChanges } from "@/lib/edges/server";
import { findActor } from "@/lib/team/auth";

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
