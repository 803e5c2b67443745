// The HTTPS server that the API server calls, and the kubelet probes.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import { BelayError, messageOf, tryJson } from "@/lib/base";
import type { Certificate } from "./certificates";

interface WebhookOptions {
  host: string;
  webhookPort: number;
  /** The one that takes reviews. */
  path: string;
  certificate: Certificate;
  isReady(): boolean;
  /** Undefined for a body that is no review. */
  answer(review: unknown): Promise<object | undefined>;
}

interface Webhook {
  serve(certificate: Certificate): void;
  stop(): Promise<void>;
}

/** The API server takes objects of up to 3 MB, and a review holds two. */
const MOST_BYTES = 8_000_000;
/** Longer than the API server keeps a connection, so that it never sends on one that is being closed. */
const KEEP_ALIVE_MS = 120_000;

export async function serveWebhook(options: WebhookOptions): Promise<Webhook> {
  const { host, webhookPort } = options;
  let served = options.certificate;

  async function respond(request: IncomingMessage): Promise<[status: number, body: object]> {
    const path = request.url?.split("?")[0];
    if (path === "/readyz") return [options.isReady() ? 200 : 503, {}];
    if (path !== options.path || request.method !== "POST") return [404, {}];
    if (!(Number(request.headers["content-length"]) <= MOST_BYTES))
      return [413, { error: `A review needs a Content-Length of at most ${MOST_BYTES}.` }];
    const answer = await options.answer(tryJson(await text(request)));
    return answer ? [200, answer] : [400, { error: "This is no AdmissionReview." }];
  }

  const server = createServer(
    { cert: served.cert, key: served.key, keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => {
      respond(request).then(
        ([status, body]) =>
          response
            .writeHead(status, { "content-type": "application/json" })
            .end(JSON.stringify(body)),
        () => response.destroy(),
      );
    },
  );
  await once(server.listen(webhookPort, host), "listening").catch((error: unknown) => {
    const what = `The webhook cannot listen on ${host} port ${webhookPort} (${messageOf(error)}).`;
    throw new BelayError("unavailable", `${what} Check --host and --webhook-port.`);
  });

  return {
    serve(certificate) {
      if (certificate.cert !== served.cert) server.setSecureContext((served = certificate));
    },
    async stop() {
      await once(server.close(), "close");
    },
  };
}
