import type { HostFacts } from "@/lib/engine/shell";
import { asRoot } from "./facts/as-root";
import { namesIn, readText, statAll } from "./facts/files";
import { linksIn, mountTable } from "./facts/links";
import { runListing } from "./facts/listing";
import { serviceState } from "./facts/state";
import { hasGnuFind, walk } from "./facts/walk";
import { spaceAt } from "./space";

/**
 * Facts about this machine, for one check. `env` is the environment that the command will run in.
 * With `sudo` they include root's view.
 */
export function localFacts(
  env: Record<string, string | undefined>,
  { sudo = false }: { sudo?: boolean } = {},
): HostFacts {
  const own: HostFacts = {
    env,
    now: async () => Date.now(),
    stat: statAll,
    names: (folders) => Promise.all(folders.map(namesIn)),
    walk: (folder, maxEntries) => walk(folder, maxEntries, env),
    links: linksIn,
    mountTable,
    hasGnuFind: () => hasGnuFind(env),
    readText,
    list: (listing) => runListing(listing, env),
    serviceState: (name) => serviceState(name, own.list),
    space: spaceAt,
  };
  return sudo ? { ...own, root: asRoot(own) } : own;
}
