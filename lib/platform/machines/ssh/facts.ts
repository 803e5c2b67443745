import { BelayError } from "@/lib/base";
import {
  HOLE,
  type HostFacts,
  type Listing,
  type ListingResult,
  type Space,
} from "@/lib/engine/shell";
import { inheritedVariables, UNATTENDED } from "../environment";
import { asRoot } from "../facts/as-root";
import { AT_ROOT } from "../facts/listing";
import { serviceState } from "../facts/state";
import { throughTools } from "../facts/through-tools";
import type { SshTarget } from "./client";
import { ask, listRemotely } from "./listing";
import { measureDisk } from "./load";

/** Then the host counts as gone, and no later look waits for it. */
const MOST_UNANSWERED = 2;

const GREETING = `find / -maxdepth 0 -printf '' 2>/dev/null ||
  { echo "it needs GNU find and coreutils, which most Linux systems have." >&2; exit 1; }
printf '%s\\0' "$(date +%s.%N)"; env -0`;

const READ_MOUNTS: Listing = {
  argv: ["cat", "/proc/self/mountinfo"],
  ...AT_ROOT,
  timeoutMs: 5000,
  maxBytes: 32_000_000,
};

/** Facts about another machine, for one check. Throws if it cannot be reached. */
export async function sshFacts(target: SshTarget, cwd: string, sudo: boolean): Promise<HostFacts> {
  const [clock = "", ...variables] = (await ask(target, GREETING)).split("\0");
  if (!/^\d{10}\./.test(clock)) {
    throw new BelayError(
      "unavailable",
      `The clock of ${target.address} cannot be read. Check its \`date\`.`,
    );
  }
  const aheadMs = Math.round(parseFloat(clock) * 1000) - Date.now();
  const login = Object.fromEntries(variables.filter(Boolean).map((it) => it.split(/=(.*)/s)));
  // The others may hold secrets, so the guard learns only that they are set.
  const unknown = Object.fromEntries(Object.keys(login).map((name) => [name, HOLE]));
  const env: Record<string, string> = {
    ...unknown,
    ...inheritedVariables(login),
    ...UNATTENDED,
    PWD: cwd,
  };

  let outage: string | undefined;
  let unansweredInARow = 0;
  async function list(listing: Listing): Promise<ListingResult> {
    if (unansweredInARow >= MOST_UNANSWERED) return { output: "", error: outage };
    const withPath = { ...listing, env: { ...listing.env, PATH: env.PATH ?? "" } };
    const { isUnanswered, ...result } = await listRemotely(target, withPath);
    unansweredInARow = isUnanswered ? unansweredInARow + 1 : 0;
    if (isUnanswered) outage ??= `a look at the host failed (${result.error}).`;
    return result;
  }

  const blind: HostFacts = {
    env,
    now: async () => Date.now() + aheadMs,
    stat: async (paths) => paths.map(() => "hidden"),
    names: async (folders) => folders.map(() => "hidden"),
    walk: async () => ({ entries: [], gap: "hidden" }),
    readText: async () => undefined,
    mountTable: async () => {
      const { output, error } = await list(READ_MOUNTS);
      return error ? undefined : output;
    },
    hasGnuFind: async () => true,
    list,
    outage: () => outage,
    serviceState: (name) => serviceState(name, list),
    space: (path): Promise<Space | undefined> => measureDisk(target, path).catch(() => undefined),
  };
  const own = throughTools(blind, (argv) => argv);
  return sudo ? { ...own, root: asRoot(own) } : own;
}
