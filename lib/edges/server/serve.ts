import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { createKeyHandler, takesKey } from "@/lib/edges/api";
import { type Context, shareContext } from "@/lib/platform/context";
import { toPublicUrl } from "./address";
import { type BackgroundOptions, startBackground } from "./background";
import { admit, findRefusal } from "./front-door";
import { listen } from "./listen";
import { closeContext, type ContextOptions, openContext } from "./open-context";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

interface ServeOptions extends ContextOptions, BackgroundOptions {
  host: string;
  port: number;
}

export interface Serving {
  ctx: Context;
  /** Lets running commands finish, with the pages still up, and then closes everything. */
  stop(): Promise<void>;
}

export async function serve(options: ServeOptions): Promise<Serving> {
  // First, so that a second Belay on the same port touches nothing.
  const server = await listen(options.host, options.port);
  try {
    return await serveOn(server, options);
  } catch (error) {
    server.close();
    throw error;
  }
}

async function serveOn(server: Server, options: ServeOptions): Promise<Serving> {
  const { port } = server.address() as AddressInfo;
  const publicUrl = toPublicUrl(options.publicUrl, options.host, port);
  const opening = openContext({ ...options, publicUrl });
  const api = opening.then(createKeyHandler);
  const pages = opening.then((ctx) => {
    shareContext(ctx);
    return preparePages(server, options.packageRoot, options.host, port);
  });

  server.on("request", (request, response) => {
    if (takesKey(request.url)) {
      api.then((handle) => handle(request, response)).catch(() => response.destroy());
      return;
    }
    const refusal = findRefusal(request.method ?? "", request.headers, publicUrl);
    if (refusal) {
      response.writeHead(403, { "content-type": "text/plain; charset=utf-8" }).end(refusal);
      return;
    }
    admit(request, response, publicUrl);
    pages.then((handle) => handle(request, response)).catch(() => response.destroy());
  });

  const [ctx] = await Promise.all([opening, api, pages]);
  const background = await startBackground(ctx, options);
  return {
    ctx,
    async stop() {
      await background.stop();
      server.close();
      // Event streams never end by themselves.
      server.closeAllConnections();
      await closeContext(ctx);
    },
  };
}

async function preparePages(
  httpServer: Server,
  dir: string,
  hostname: string,
  port: number,
): Promise<Handler> {
  const { default: next } = await import("next");
  const dev = process.env.NODE_ENV === "development";
  const app = next({ dev, dir, hostname, port, httpServer, quiet: true });
  await app.prepare();
  return app.getRequestHandler();
}
