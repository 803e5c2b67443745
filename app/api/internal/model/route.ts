import { forCaller } from "@/app/_lib/caller";

export function GET(request: Request): Promise<Response> {
  return forCaller(request, (ctx) => Response.json(ctx.models.status()));
}
