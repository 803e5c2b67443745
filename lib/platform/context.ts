import type { Store } from "@/lib/platform/db";
import type { FolderUsage } from "@/lib/platform/machines";
import type { ModelService } from "@/lib/platform/models";

export interface Config {
  /** Where Belay itself is installed. */
  packageRoot: string;
  dataDir: string;
  /** The origin that links to the dashboard start with. */
  publicUrl: string;
  /** Signs sessions, binds approvals and seals commands. */
  secret: string;
  /** The machine that local hosts are on, where this process is on another. */
  distantHome?: string;
}

/**
 * What every workflow is handed. The server makes one, and so does each test. A module above this
 * one that keeps state declares its own field, with `declare module`.
 */
export interface Context extends Store {
  config: Config;
  models: ModelService;
  /** The practice host's files. Handed in, so that the pages' bundle needs no SQLite driver. */
  practice: {
    reset(): Promise<void>;
    usage(): Promise<FolderUsage[]>;
    whyNoRehearsal(): Promise<string | undefined>;
  };
}

// The pages are bundled apart from the server that runs them, so they meet on `globalThis`.
const KEY = Symbol.for("belay.context");
const holder = globalThis as { [KEY]?: Context };

export function shareContext(ctx: Context): void {
  holder[KEY] = ctx;
}

export function getContext(): Context {
  const ctx = holder[KEY];
  if (!ctx) throw new Error("The pages need Belay's own server. Start it with `belay start`.");
  return ctx;
}
