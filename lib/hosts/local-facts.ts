import type { HostFacts } from "@/lib/guard/types";
import { namesIn, readText, statAll, walk } from "./facts/files";
import { runListing } from "./facts/listing";
import { serviceState, spaceAt } from "./facts/state";

/** Facts about this machine. `env` is the environment that the command will run in. */
export function localFacts(env: Record<string, string | undefined>): HostFacts {
  return {
    env,
    now: async () => Date.now(),
    stat: statAll,
    names: async (folders) => folders.map(namesIn),
    walk,
    readText,
    list: (listing) => runListing(listing, env),
    serviceState: (name) => serviceState(name, env),
    space: spaceAt,
  };
}
