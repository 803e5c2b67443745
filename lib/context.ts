import type { Auth } from "@/lib/auth/better-auth";
import type { Qualification } from "@/lib/db/generated/client";
import type { Store } from "@/lib/db/store";
import type { FolderUsage } from "@/lib/hosts/practice/usage";
import type { ModelService } from "@/lib/models/types";
import type { Loading } from "@/lib/rulebook/loading/state";
import type { Rulebook } from "@/lib/rulebook/state";
import type { CheckApart } from "@/lib/runs/check-apart";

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

/** What every workflow is handed. The server makes one, and so does each test. */
export interface Context extends Store {
  config: Config;
  auth: Auth;
  models: ModelService;
  rulebook: Rulebook;
  loading: Loading;
  /** The verifier's tests under way, by model digest. */
  qualifying: Map<string, Promise<Qualification>>;
  /** Checks a command in a thread of its own. Handed in, as the pages' bundle cannot start one. */
  checkApart: CheckApart;
  /** The practice host's files. Handed in, so that the pages' bundle needs no SQLite driver. */
  practice: { reset(): Promise<void>; usage(): Promise<FolderUsage[]> };
}
