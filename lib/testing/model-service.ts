// Fixtures for the model service's own tests. Each is cleaned up when its test ends.
import { onTestFinished } from "vitest";
import { createModelService, type ModelService } from "@/lib/platform/models";
import type { Addresses, Env, SetupOptions } from "@/lib/platform/models/setup";
import { type Loopback, serveLoopback } from "./loopback";
import { scratchFolder } from "./scratch-folder";

export async function closing<T extends Loopback>(starting: Promise<T>): Promise<T> {
  const server = await starting;
  onTestFinished(server.close);
  return server;
}

/** An empty data folder and PATH, and every outside address answering 404 on loopback. */
export async function isolated(
  env: Env = {},
  addresses: Partial<Addresses> = {},
): Promise<SetupOptions> {
  const { url } = await closing(serveLoopback((_, response) => response.writeHead(404).end()));
  return {
    dataDir: scratchFolder(),
    env: { HF_ENDPOINT: url, HOME: scratchFolder(), ...env },
    addresses: { defaultOllama: url, releases: url, ...addresses },
  };
}

export function startService(options: SetupOptions): ModelService {
  const service = createModelService({ ...options, enabled: true });
  onTestFinished(service.stop);
  return service;
}
