// OpenTelemetry over HTTP, by which a team's own agents report what they spend.
import type { IncomingMessage, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { BelayError, formatBytes, systemCode } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { recordAgentSpend } from "@/lib/team/spend";
import { parseJson, readBytes } from "./body";
import { bearerOf, type Gate } from "./gate";
import { refuse, sendJson } from "./refusal";

const MAX_BODY_BYTES = 4_000_000;

/** `path` is what follows /otlp. */
export async function answerOtlp(
  ctx: Context,
  gate: Gate,
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
): Promise<void> {
  try {
    const caller = await gate(bearerOf(request), { roles: ["agent"] });
    requireJsonMetrics(request, path);
    const faults = await recordAgentSpend(ctx, caller, parseJson(await readUnpacked(request)));
    const partialSuccess = { rejectedDataPoints: String(faults.length), errorMessage: faults[0] };
    sendJson(response, 200, JSON.stringify(faults.length > 0 ? { partialSuccess } : {}));
  } catch (error) {
    // An exporter expects a google.rpc.Status.
    refuse(response, error, ({ message }) => ({ message }));
  }
}

function requireJsonMetrics({ method, headers }: IncomingMessage, path: string): void {
  if (method !== "POST" || path !== "/v1/metrics") {
    const how =
      "Set OTEL_EXPORTER_OTLP_METRICS_ENDPOINT to it, and send logs and traces elsewhere.";
    throw new BelayError("not_found", `Belay takes only metrics, at POST /otlp/v1/metrics. ${how}`);
  }
  if (!/^application\/json *(;|$)/i.test(headers["content-type"] ?? "")) {
    const how = "Set OTEL_EXPORTER_OTLP_METRICS_PROTOCOL to http/json.";
    throw new BelayError("invalid", `Belay takes OTLP only as application/json. ${how}`);
  }
}

async function readUnpacked(request: IncomingMessage): Promise<Buffer> {
  const encoding = request.headers["content-encoding"]?.toLowerCase() || "identity";
  if (encoding !== "identity" && encoding !== "gzip") {
    const how = "Set OTEL_EXPORTER_OTLP_METRICS_COMPRESSION to gzip or none.";
    throw new BelayError("invalid", `Belay cannot unpack this Content-Encoding. ${how}`);
  }
  const bytes = await readBytes(request, MAX_BODY_BYTES);
  if (encoding === "identity") return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_BODY_BYTES }).catch((error: unknown) => {
    if (systemCode(error) !== "ERR_BUFFER_TOO_LARGE")
      throw new BelayError("invalid", "The body is not valid gzip.");
    const limit = formatBytes(MAX_BODY_BYTES);
    throw new BelayError("too_large", `Unpacked, the body is over the limit of ${limit}.`);
  });
}
