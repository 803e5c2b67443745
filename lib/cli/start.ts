import { setFlagsFromString } from "node:v8";
import { createSetupLink } from "@/lib/auth/links";
import type { Context } from "@/lib/context";
import { parseInput, wholeNumber } from "@/lib/input";
import { printAsJson } from "@/lib/server/json-logs";
import { serve, type Serving } from "@/lib/server/serve";
import { findDataDir } from "./data-dir";
import { setUpModel } from "./model-setup";
import { PACKAGE_ROOT } from "./package-root";

interface StartOptions {
  port: string;
  host: string;
  publicUrl?: string;
  data?: string;
  yes?: boolean;
  model: boolean;
  jsonLogs?: boolean;
}

/** npm passes Ctrl-C on to a process that already got it from the terminal. */
const ECHO_MS = 1000;

export async function start(options: StartOptions): Promise<void> {
  Object.assign(process.env, {
    NODE_ENV: process.env.npm_lifecycle_event === "dev" ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  // With memory to spare, V8 lets garbage grow to four times the heap. Belay shares its machine.
  setFlagsFromString("--heap-growing-percent=20");
  if (options.jsonLogs) printAsJson();
  const serving = await serve({
    packageRoot: PACKAGE_ROOT,
    dataDir: findDataDir(options.data),
    host: options.host,
    port: parseInput(wholeNumber("--port", 0, 65_535), options.port),
    publicUrl: options.publicUrl,
    logsEvents: options.jsonLogs,
    useModel: options.model,
    env: process.env,
  });
  stopOnSignal(serving);
  await greet(serving.ctx);
  await setUpModel(serving.ctx.models, options.yes ?? false);
}

async function greet(ctx: Context): Promise<void> {
  const { publicUrl, dataDir } = ctx.config;
  const setup = await createSetupLink(ctx);
  const lines = [`Belay is running at ${publicUrl}`, `Its data is in ${dataDir}`];
  if (setup)
    lines.push("", "Create the first admin with this one-time link:", publicUrl + setup, "");
  console.log(lines.join("\n"));
}

function stopOnSignal({ ctx, stop }: Serving): void {
  let askedAt: number | undefined;

  async function onSignal(): Promise<void> {
    if (askedAt !== undefined) {
      if (Date.now() - askedAt > ECHO_MS) process.exit(1);
      return;
    }
    askedAt = Date.now();
    const stopped = stop();
    if ((await ctx.db.run.count({ where: { status: "running" } })) > 0) {
      console.log(
        "Waiting for a running command. Stop again to end it and leave its outcome unknown.",
      );
    }
    await stopped;
    process.exit(0);
  }

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void onSignal());
}
