// Everything that takes a key. A key is sent on purpose, never by a browser on another site's
// behalf, so these routes answer to any origin and name, and take no notice of cookies.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Context } from "@/lib/platform/context";
import { bearerOf, createGate } from "./gate";
import { createGatewayHandler } from "./gateway";
import { readMetrics } from "./metrics";
import { answerOtlp } from "./otlp";
import { refuse, sendJson } from "./refusal";
import { answerRest } from "./rest";
import { READERS } from "./route";

const KEYED_URL = /^(\/api\/v1|\/ollama|\/otlp|\/metrics)(\/[^?]*)?(?:\?(.*))?$/;

export function takesKey(url: string = ""): boolean {
  return KEYED_URL.test(url);
}

export function createKeyHandler(
  ctx: Context,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const gate = createGate(ctx.db);
  const passOn = createGatewayHandler(ctx, gate);

  return async (request, response) => {
    const [, root, path = "", query] = KEYED_URL.exec(request.url ?? "") ?? [];
    response.setHeader("cache-control", "no-store").setHeader("x-content-type-options", "nosniff");
    try {
      if (root === "/ollama") {
        await passOn(request, response, path);
      } else if (root === "/otlp") {
        await answerOtlp(ctx, gate, request, response, path);
      } else if (root === "/metrics") {
        await gate(bearerOf(request), { roles: READERS });
        const text = await readMetrics(ctx);
        response.setHeader("content-type", "text/plain; version=0.0.4; charset=utf-8").end(text);
      } else {
        const asked = { path, query: new URLSearchParams(query) };
        sendJson(response, 200, await answerRest(ctx, gate, request, asked));
      }
    } catch (error) {
      refuse(response, error);
    }
  };
}
