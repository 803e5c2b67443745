// The one shape of an error, for every route that takes a key.
import type { ServerResponse } from "node:http";
import { z } from "zod";
import { asExpected, type ErrorCode } from "@/lib/base";

const STATUSES = {
  invalid: 400,
  unauthorized: 401,
  over_budget: 402,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} satisfies Record<ErrorCode | "internal", number>;

type Code = keyof typeof STATUSES;

export const errorShape = z.object({
  error: z.object({ code: z.enum(Object.keys(STATUSES) as Code[]), message: z.string() }),
});

export type Refusal = z.output<typeof errorShape>["error"];

const HEADERS: Partial<Record<Code, Record<string, string>>> = {
  unauthorized: { "www-authenticate": "Bearer" },
  rate_limited: { "retry-after": "60" },
};

export function sendJson(response: ServerResponse, status: number, json: string): void {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8" }).end(json);
}

/** Answers with the error, in `shape`. What nobody foresaw goes to the log, not to the caller. */
export function refuse(
  response: ServerResponse,
  error: unknown,
  shape: (refusal: Refusal) => object = (refusal) => ({ error: refusal }),
): void {
  if (response.destroyed) return;
  const expected = asExpected(error);
  if (!expected) console.error(error);
  if (response.headersSent) return void response.destroy();
  const { code, message }: Refusal = expected ?? {
    code: "internal",
    message: "Belay could not do this. The cause is in its log.",
  };
  for (const [name, value] of Object.entries(HEADERS[code] ?? {})) response.setHeader(name, value);
  sendJson(response, STATUSES[code], JSON.stringify(shape({ code, message })));
}
