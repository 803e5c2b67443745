import { below, type HostFacts, type Listing, type ListingResult } from "@/lib/engine/shell";
import { throughTools } from "./through-tools";

/** The listing tools that look at the disk. The others only work on the text they are given. */
const LOOKS_AT_DISK = new Set(["find", "ls", "du", "stat", "readlink", "realpath"]);
/** These answer an ordinary user differently, with no error to show for it. */
const DEPENDS_ON_USER = /^(readlink|realpath|-readable|-writable|-executable)$/;

/**
 * A machine as root sees it. `own` is asked first and `sudo -n` only about what is hidden from it,
 * which keeps the auth log short.
 */
export function asRoot(own: HostFacts): HostFacts {
  // Nothing is handed over early, as a listing that fails is run again.
  async function list({ onOutput, ...listing }: Listing): Promise<ListingResult> {
    const { argv, cwd } = listing;
    if (!LOOKS_AT_DISK.has(argv[0] ?? "")) return own.list({ ...listing, cwd: "/" });
    const deadline = Date.now() + listing.timeoutMs;
    const seen = await own.list(listing);
    if (!seen.error && !argv.some((word) => DEPENDS_ON_USER.test(word))) return seen;

    // sudo starts in its caller's folder, and only root may be able to enter this one.
    const [inside] = await own.stat([below(cwd, ".")]);
    const call = inside === "hidden" ? { cwd: "/", argv: ["env", "-C", cwd, ...argv] } : listing;
    const timeoutMs = deadline - Date.now();
    if (timeoutMs <= 0) return { ...seen, error: "it ran past the time limit" };
    const result = await own.list({
      ...listing,
      cwd: call.cwd,
      argv: withSudo(call.argv),
      timeoutMs,
    });
    // What the user did see may already break a rule.
    return result.error && result.output === "" ? { ...result, output: seen.output } : result;
  }

  return { ...throughTools(own, withSudo), list };
}

function withSudo(argv: string[]): string[] {
  return ["sudo", "-n", "--", ...argv];
}
