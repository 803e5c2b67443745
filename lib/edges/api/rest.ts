import type { IncomingMessage } from "node:http";
import { BelayError, parseInput, rowId } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { parseFields, parseJson, readBytes } from "./body";
import { bearerOf, type Gate } from "./gate";
import { describeApi } from "./openapi";
import { once } from "./replay";
import type { Route } from "./route";
import { ROUTES } from "./routes";

const MAX_BODY_BYTES = 4_000_000;

/** The JSON answer to a request. `path` is what follows /api/v1. */
export async function answerRest(
  ctx: Context,
  gate: Gate,
  request: IncomingMessage,
  { path, query }: { path: string; query: URLSearchParams },
): Promise<string> {
  if (request.method === "GET" && path === "/openapi.json")
    return JSON.stringify(describeApi(ctx.config.publicUrl));

  const { route, id } = findRoute(request.method, path);
  const caller = await gate(bearerOf(request), route);
  const given =
    route.method === "GET"
      ? Object.fromEntries(query)
      : parseJson(await readBytes(request, MAX_BODY_BYTES));
  const input = parseFields(route.input, given);
  const answer = async (): Promise<string> =>
    JSON.stringify(route.output.parse(await route.answer({ ctx, caller, id, input })));

  const name = request.headers["idempotency-key"];
  if (!route.takesIdempotencyKey || typeof name !== "string") return answer();
  return once(ctx, { keyId: caller.key.id, name, asked: [path, input] }, answer);
}

function findRoute(method: string | undefined, path: string): { route: Route; id: number } {
  for (const route of ROUTES.filter((it) => it.method === method)) {
    const match = new RegExp(`^${route.path.replace("{id}", "([^/]+)")}/?$`).exec(path);
    if (match) return { route, id: match[1] ? parseInput(rowId, match[1]) : 0 };
  }
  throw new BelayError("not_found", "There is no such route. See /api/v1/openapi.json.");
}
