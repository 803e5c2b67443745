import { parseInput, wholeNumber } from "@/lib/base";
import { serve } from "@/lib/edges/server";
import type { Context } from "@/lib/platform/context";
import type { Worker } from "@/lib/platform/jobs";
import { describeMeanwhile, findLostKey, ruleNotices } from "@/lib/policy/rulebook";
import { createSetupLink } from "@/lib/team/auth";
import { findDataDir } from "./data-dir";
import { prepareProcess, requirePostgres, stopOnSignal } from "./lifetime";
import { setUpModel } from "./model-setup";
import { PACKAGE_ROOT } from "./package-root";

export interface StartOptions {
  port: string;
  host: string;
  publicUrl?: string;
  data?: string;
  yes?: boolean;
  model: boolean;
  worker: boolean;
  jsonLogs?: boolean;
}

/** `beside` starts more work on the same data, which is stopped first. */
export async function start(
  options: StartOptions,
  beside?: (ctx: Context) => Promise<Worker>,
): Promise<void> {
  Object.assign(process.env, {
    NODE_ENV: process.env.npm_lifecycle_event === "dev" ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  prepareProcess(options);
  const dataDir = findDataDir(options.data);
  if (!options.worker) requirePostgres(dataDir, "--no-worker");
  const startedAt = new Date();
  const serving = await serve({
    packageRoot: PACKAGE_ROOT,
    dataDir,
    host: options.host,
    port: parseInput(wholeNumber("--port", 0, 65_535), options.port),
    publicUrl: options.publicUrl,
    logsEvents: options.jsonLogs,
    works: options.worker,
    useModel: options.model,
    env: process.env,
  });
  const more = await beside?.(serving.ctx).catch(async (error: unknown) => {
    await serving.stop();
    throw error;
  });
  stopOnSignal({ ...serving, stop: () => Promise.resolve(more?.stop()).finally(serving.stop) });
  await greet(serving.ctx);
  // Looking at the rules can write, and a full disk must not end the server.
  await warnOfRules(serving.ctx, startedAt).catch(console.error);
  await setUpModel(serving.ctx.models, options.yes ?? false);
}

async function greet(ctx: Context): Promise<void> {
  const { publicUrl, dataDir } = ctx.config;
  const setup = ctx.auth.hasPasswords && (await createSetupLink(ctx));
  const lines = [`Belay is running at ${publicUrl}`, `Its data is in ${dataDir}`];
  if (ctx.peers) lines.push("Its database is the PostgreSQL one in DATABASE_URL.");
  else if (process.env.DATABASE_URL)
    lines.push("It uses SQLite, not DATABASE_URL. `belay db copy` moves to a postgres:// address.");
  if (setup)
    lines.push("", "Create the first admin with this one-time link:", publicUrl + setup, "");
  console.log(lines.join("\n"));
}

async function warnOfRules(ctx: Context, startedAt: Date): Promise<void> {
  const lostKey = await findLostKey(ctx.db, ctx.config, startedAt);
  if (lostKey) console.warn(lostKey);
  for (const notice of await ruleNotices(ctx)) {
    if (notice.problem === undefined) continue;
    const heading = `The rules of ${notice.host.name} cannot be used as they are.`;
    console.warn(`${heading} ${notice.problem} ${describeMeanwhile(notice)}`);
  }
}
