import { createAuth } from "@/lib/auth/better-auth";
import type { Context } from "@/lib/context";
import { settleRestore } from "@/lib/data/after-restore";
import { lockDataDir, prepareDataDir } from "@/lib/data/folder";
import { reopenData } from "@/lib/data/open";
import { createStore } from "@/lib/db/store";
import { ensurePractice, practiceFolder, resetPractice } from "@/lib/hosts/practice/folder";
import { practiceUsage } from "@/lib/hosts/practice/usage";
import { registerExternalHost } from "@/lib/inventory/external";
import { registerPracticeHost } from "@/lib/inventory/practice";
import { dropLeases } from "@/lib/jobs/queue";
import { createModelService } from "@/lib/models/service";
import { createLoading } from "@/lib/rulebook/loading/state";
import { createRulebook } from "@/lib/rulebook/state";
import { writeValue } from "@/lib/settings/values";
import { readTierSettings } from "@/lib/tiers/settings";

export interface ContextOptions {
  packageRoot: string;
  dataDir: string;
  publicUrl: string;
  useModel: boolean;
  env: Record<string, string | undefined>;
}

/** Opens a data folder, creating and migrating what it lacks. */
export async function openContext(options: ContextOptions): Promise<Context> {
  const { packageRoot, publicUrl, env } = options;
  const { dataDir, secret } = prepareDataDir(options.dataDir);
  lockDataDir(dataDir);
  const db = await reopenData(dataDir, packageRoot);
  const ctx: Context = {
    ...createStore(db),
    config: { packageRoot, dataDir, publicUrl, secret },
    auth: createAuth(db, secret, publicUrl),
    models: createModelService({ dataDir, env, enabled: options.useModel }),
    rulebook: createRulebook(),
    loading: createLoading(),
    qualifying: new Map(),
    practice: {
      reset: () => resetPractice(dataDir, packageRoot),
      usage: () => practiceUsage(dataDir),
    },
  };
  ctx.models.prefer((await readTierSettings(db)).planner);
  ctx.models.onChange(() => ctx.announce("progress"));
  // The lock shows that whoever held these is gone.
  await dropLeases(db);
  await settleRestore(ctx);
  await writeValue(db, "publicUrl", publicUrl);
  await ensurePractice(dataDir, packageRoot);
  await registerPracticeHost(db, practiceFolder(dataDir));
  await registerExternalHost(db);
  return ctx;
}
