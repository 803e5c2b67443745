import { settleRestore } from "@/lib/operations/upkeep";
import type { Context } from "@/lib/platform/context";
import {
  createScriptTrial,
  ensurePractice,
  practiceFolder,
  practiceUsage,
  resetPractice,
} from "@/lib/platform/machines";
import { createModelService } from "@/lib/platform/models";
import {
  findDistantHome,
  findPostgres,
  prepareDataDir,
  releaseDataDir,
} from "@/lib/platform/storage";
import { createCheckApart } from "@/lib/policy/assessment";
import { registerExternalHost, registerPracticeHost } from "@/lib/policy/hosts";
import { createLoading, createRulebook } from "@/lib/policy/rulebook";
import { createAuth, readSignOnSettings } from "@/lib/team/auth";
import { plannerOf, readTierSettings, readValue, writeValue } from "@/lib/team/settings";
import { openOwnStore, openSharedStore } from "./open-store";

export interface ContextOptions {
  packageRoot: string;
  dataDir: string;
  /** A process that serves no pages takes that of the last one which did. */
  publicUrl?: string;
  useModel: boolean;
  env: Record<string, string | undefined>;
}

const USUAL_URL = "http://127.0.0.1:7420";

/** Opens a data folder, creating and migrating what it lacks. */
export async function openContext(options: ContextOptions): Promise<Context> {
  const { packageRoot, env } = options;
  const signOn = readSignOnSettings(env);
  const url = findPostgres(options.dataDir, env);
  const { dataDir, secret } = prepareDataDir(options.dataDir, { forSqlite: !url });
  const store = await (url
    ? openSharedStore({ url, dataDir, packageRoot })
    : openOwnStore(dataDir, packageRoot));
  const { db } = store;
  const publicUrl = options.publicUrl ?? (await readValue(db, "publicUrl")) ?? USUAL_URL;
  const ctx: Context = {
    ...store,
    config: { packageRoot, dataDir, publicUrl, secret, distantHome: findDistantHome(dataDir) },
    auth: createAuth(db, secret, publicUrl, signOn),
    models: createModelService({ dataDir, env, enabled: options.useModel }),
    rulebook: createRulebook(),
    loading: createLoading(),
    qualifying: new Map(),
    checkApart: createCheckApart(packageRoot),
    practice: {
      reset: () => resetPractice(dataDir, packageRoot),
      usage: () => practiceUsage(dataDir),
      whyNoRehearsal: createScriptTrial(dataDir),
    },
  };
  ctx.models.prefer(plannerOf(await readTierSettings(db)));
  ctx.models.onChange(() => ctx.announce("progress"));
  await settleRestore(ctx);
  if (options.publicUrl) await writeValue(db, "publicUrl", publicUrl);
  await ensurePractice(dataDir, packageRoot);
  await registerPracticeHost(db, practiceFolder(dataDir));
  await registerExternalHost(db);
  return ctx;
}

export async function closeContext(ctx: Context): Promise<void> {
  await ctx.models.stop();
  await ctx.peers?.leave();
  await ctx.db.$disconnect();
  releaseDataDir(ctx.config.dataDir);
}
