import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { createKeyHandler, takesKey } from "@/lib/api/handler";
import { startSchedule } from "@/lib/attention/jobs/schedule";
import { startMeasuring } from "@/lib/attention/jobs/worker";
import type { Context } from "@/lib/context";
import { startUpkeep } from "@/lib/data/upkeep";
import { startAnalyst } from "@/lib/incidents/analysis/worker";
import { watchCharts, watchEmergencies } from "@/lib/incidents/watch";
import { startWorker } from "@/lib/jobs/worker";
import { startSender } from "@/lib/notifications/sender";
import { startWarming } from "@/lib/rulebook/loading/warm";
import { watchRules } from "@/lib/rulebook/watch";
import { advanceRun } from "@/lib/runs/advance";
import { watchHolds } from "@/lib/spend/holds";
import { startAdvisers } from "@/lib/tiers/advisers";
import { startSampling } from "@/lib/tiers/load";
import { toPublicUrl } from "./address";
import { admit, findRefusal } from "./front-door";
import { logEvents } from "./json-logs";
import { listen } from "./listen";
import { type ContextOptions, openContext } from "./open-context";
import { shareContext } from "./shared-context";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface ServeOptions extends Omit<ContextOptions, "publicUrl"> {
  host: string;
  port: number;
  publicUrl?: string;
  logsEvents?: boolean;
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
    admit(request, response);
    pages.then((handle) => handle(request, response)).catch(() => response.destroy());
  });

  const [ctx] = await Promise.all([opening, api, pages]);
  const log = options.logsEvents ? await logEvents(ctx.db) : undefined;
  const workers = [
    startWorker(ctx, (runId, stopping) => advanceRun(ctx, runId, stopping)),
    watchRules(ctx),
    startWarming(ctx),
    startAdvisers(ctx),
    startMeasuring(ctx),
    startSchedule(ctx),
    startSampling(ctx),
    startSender(ctx),
    startAnalyst(ctx),
    watchCharts(ctx),
    watchEmergencies(ctx),
    startUpkeep(ctx),
  ];
  const holds = watchHolds(ctx);
  return {
    ctx,
    async stop() {
      await Promise.all(workers.map((worker) => worker.stop()));
      await holds.stop();
      await log?.stop();
      server.close();
      // Event streams never end by themselves.
      server.closeAllConnections();
      await ctx.models.stop();
      await ctx.db.$disconnect();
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
