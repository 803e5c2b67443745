// What every route under /api/v1 shares: the Bearer key, the body and the shape of an error.
import { findKey } from "@/lib/auth/keys";
import type { Context } from "@/lib/context";
import type { KeyRole } from "@/lib/db/generated/enums";
import { BelayError, type ErrorCode, isBelayError } from "@/lib/errors";
import { getContext } from "@/lib/server/shared-context";
import { formatBytes } from "@/lib/text/format";
import { readLimited } from "@/lib/text/read-limited";

const STATUSES: Record<ErrorCode | "unauthorized" | "internal", number> = {
  invalid: 400,
  unauthorized: 401,
  over_budget: 402,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  internal: 500,
  unavailable: 503,
};

export async function forKey(
  request: Request,
  roles: KeyRole[],
  answer: (ctx: Context) => Promise<object>,
): Promise<Response> {
  try {
    const ctx = getContext();
    const key = await findKey(ctx.db, request.headers.get("authorization"));
    if (!key) {
      const how = "Send `Authorization: Bearer KEY`, with a key from `belay token create`.";
      return refuse("unauthorized", `The key is missing, wrong or revoked. ${how}`);
    }
    if (!roles.includes(key.role))
      return refuse(
        "forbidden",
        `This key's role is ${key.role}. It needs one of: ${roles.join(", ")}.`,
      );
    return Response.json(await answer(ctx), { headers: { "cache-control": "no-store" } });
  } catch (error) {
    if (isBelayError(error)) return refuse(error.code, error.message);
    console.error(error);
    return refuse("internal", "Belay could not do this. The cause is in its log.");
  }
}

export async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  const body = await readLimited(request, maxBytes);
  if (body === undefined)
    throw new BelayError("too_large", `The body is over the limit of ${formatBytes(maxBytes)}.`);
  try {
    return JSON.parse(body);
  } catch {
    throw new BelayError("invalid", "The body is not valid JSON in UTF-8.");
  }
}

function refuse(code: keyof typeof STATUSES, message: string): Response {
  const headers = code === "unauthorized" ? { "www-authenticate": "Bearer" } : undefined;
  return Response.json({ error: { code, message } }, { status: STATUSES[code], headers });
}
