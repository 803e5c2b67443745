import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openContext } from "@/lib/edges/server";
import type { Context } from "@/lib/platform/context";
import { startRealOllama } from "@/lib/testing/real-ollama";

/** A Belay without its pages or workers, with a real model, by default in a scratch folder. */
export async function openBelay(
  repository: string,
  dataDir: string = mkdtempSync(join(tmpdir(), "belay-")),
): Promise<{ ctx: Context; close(): Promise<unknown> }> {
  const ollama = await startRealOllama(repository);
  const ctx = await openContext({
    packageRoot: process.cwd(),
    dataDir,
    publicUrl: "http://127.0.0.1",
    useModel: true,
    env: { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model },
  });
  await ctx.models.refresh();
  return {
    ctx,
    close: () => Promise.all([ctx.models.stop(), ctx.db.$disconnect(), ollama.stop()]),
  };
}
