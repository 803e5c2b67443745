import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { serveLoopback } from "./loopback";

interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  at: number;
}

/** A webhook's other end. Its URL's path is a secret, as Slack's is. */
export async function startReceiver(
  answer: (response: ServerResponse, count: number) => unknown = (response) => response.end("ok"),
) {
  const received: Received[] = [];
  const server = await serveLoopback(async (request, response) => {
    const body = await text(request);
    received.push({ path: request.url!, headers: request.headers, body, at: Date.now() });
    answer(response, received.length);
  });
  return {
    url: `${server.url}/hooks/hidden_path`,
    close: server.close,
    received,
    payloads: () => received.map(({ body }) => JSON.parse(body)),
  };
}
