import { closeContext, openContext, startBackground } from "@/lib/edges/server";
import { findDataDir } from "./data-dir";
import { prepareProcess, requirePostgres, stopOnSignal } from "./lifetime";
import { setUpModel } from "./model-setup";
import { PACKAGE_ROOT } from "./package-root";

export async function work(options: {
  data?: string;
  model: boolean;
  jsonLogs?: boolean;
}): Promise<void> {
  prepareProcess(options);
  const dataDir = findDataDir(options.data);
  requirePostgres(dataDir, "`belay worker`");
  const ctx = await openContext({
    packageRoot: PACKAGE_ROOT,
    dataDir,
    useModel: options.model,
    env: process.env,
  });
  const background = await startBackground(ctx, { works: true, logsEvents: options.jsonLogs });
  stopOnSignal({ ctx, stop: () => background.stop().then(() => closeContext(ctx)) });
  console.log(`Belay is working for ${ctx.config.publicUrl}`);
  await setUpModel(ctx.models, false);
}
