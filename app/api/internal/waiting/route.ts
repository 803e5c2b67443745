import { forCaller } from "@/app/_lib/caller";
import { findPressing } from "@/lib/insight/views";

export function GET(request: Request): Promise<Response> {
  return forCaller(request, async (ctx) => Response.json((await findPressing(ctx.db)).waiting));
}
