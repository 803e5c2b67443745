import { BelayError } from "@/lib/base";
import type { HostFacts } from "@/lib/engine/shell";
import { runListing } from "../facts/listing";
import { fence } from "./fence";

const PROBE_TIMEOUT_MS = 10_000;

/** What keeps something from working on a machine, and what to do about it. Both are sentences. */
export interface Obstacle {
  why: string;
  remedy: string;
}

export type FenceSupport = { isRoot: boolean; obstacle?: Obstacle };

const NOT_LINUX: Obstacle = {
  why: "The fence needs Linux.",
  remedy: "Run Belay on Linux, or add a Linux machine as an SSH host.",
};
const NOT_INSTALLED: Obstacle = {
  why: "bubblewrap is not installed.",
  remedy: "Install the bubblewrap package.",
};
const NAMESPACES_REMEDY =
  "Allow user namespaces: set the sysctl user.max_user_namespaces above 0. On Ubuntu, give bwrap an AppArmor profile. " +
  'In a container or a systemd unit, lift what forbids them. See "The fence" in docs/security.md.';

/** Only a success is remembered. So a remedy works at once, and a later failure stops the command. */
const working = new Map<string, FenceSupport>();

export function fenceSupportHere(): Promise<FenceSupport> {
  return probeFence("", { list: (listing) => runListing(listing, { PATH: process.env.PATH }) });
}

/** Tries the fence out. `machine` is any text that tells this machine and user from others. */
export async function probeFence(
  machine: string,
  facts: Pick<HostFacts, "list">,
): Promise<FenceSupport> {
  const known = working.get(machine);
  if (known) return known;
  const script = 'uname; id -u; "$@" true 2>&1; echo "exit $?"';
  const { output, error = "" } = await facts.list({
    argv: ["sh", "-c", script, "probe", ...fence([])],
    ...{ cwd: "/", input: "", env: {}, timeoutMs: PROBE_TIMEOUT_MS, maxBytes: 10_000 },
  });
  const [system, user, ...said] = output.trim().split("\n");
  const status = said.pop();
  // No answer is no reason to run a command unfenced.
  if (!status?.startsWith("exit "))
    throw new BelayError("unavailable", `Belay could not try the fence: ${error}`);
  const isRoot = user === "0";
  if (status !== "exit 0")
    return { isRoot, obstacle: system === "Linux" ? explain(said.at(-1) ?? status) : NOT_LINUX };
  working.set(machine, { isRoot });
  return { isRoot };
}

function explain(complaint: string): Obstacle {
  if (/bwrap: not found/.test(complaint)) return NOT_INSTALLED;
  return { why: `bubblewrap cannot start (${complaint}).`, remedy: NAMESPACES_REMEDY };
}
