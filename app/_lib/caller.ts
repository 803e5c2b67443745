import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { type ErrorCode, isBelayError } from "@/lib/base";
import { type Context, getContext } from "@/lib/platform/context";
import { type Actor, findActor, hasRole, PATH_HEADER } from "@/lib/team/auth";

export interface Caller {
  ctx: Context;
  actor: Actor;
  /** Whether they have at least the approver role. */
  mayAct: boolean;
  isAdmin: boolean;
}

/** Every page starts here, as a layout is not rendered again on each navigation. */
export const requireCaller = cache(async (): Promise<Caller> => {
  const [ctx, asked] = [getContext(), await headers()];
  const actor = await findActor(ctx, asked);
  if (actor)
    return { ctx, actor, mayAct: hasRole(actor, "approver"), isAdmin: hasRole(actor, "admin") };
  const path = asked.get(PATH_HEADER)?.replace(/[?&]_rsc=[^&]*/, "") ?? "/";
  redirect(path === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(path)}`);
});

/** Every route handler but the health check answers through this. */
export async function forCaller(
  request: Request,
  answer: (ctx: Context, actor: Actor) => Response | Promise<Response>,
): Promise<Response> {
  const ctx = getContext();
  const actor = await findActor(ctx, request.headers);
  if (actor) return answer(ctx, actor);
  return Response.json({ error: "Sign in first." }, { status: 401 });
}

const REFUSALS: Partial<Record<ErrorCode, number>> = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
};

/** A file to save, or the reason why `write` refused to make it. */
export async function download(
  name: string,
  type: string,
  write: () => BodyInit | Promise<BodyInit>,
): Promise<Response> {
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "content-disposition": `attachment; filename="${name}"`,
    "cache-control": "no-store",
  };
  try {
    return new Response(await write(), { headers });
  } catch (error) {
    if (!isBelayError(error) || !REFUSALS[error.code]) throw error;
    return Response.json({ error: error.message }, { status: REFUSALS[error.code] });
  }
}
