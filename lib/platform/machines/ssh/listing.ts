import { BelayError } from "@/lib/base";
import { type Listing, type ListingResult, quote } from "@/lib/engine/shell";
import { UNDECODABLE } from "../facts/files";
import { AT_ROOT, findListingProblem } from "../facts/listing";
import { exporting, type SshTarget } from "./client";
import { look } from "./looking-shell";

const MAX_BYTES = 64_000_000;
const ASK_LIMITS = { timeoutMs: 15_000, maxBytes: 1_000_000 };

/** Runs a program on the host, as `runListing` does here. */
export async function listRemotely(
  target: SshTarget,
  listing: Listing,
): Promise<ListingResult & { isUnanswered?: boolean }> {
  const { argv, cwd, env, input, timeoutMs } = listing;
  // Closing the connection would not end it.
  const limited = ["timeout", "-s", "KILL", String(Math.ceil(timeoutMs / 1000) + 1), ...argv];
  const script = `${exporting(env)} cd -- ${quote(cwd)} && ${limited.map(quote).join(" ")}`;
  if (script.includes("\0")) return { output: "", error: "an argument holds a NUL character" };

  const maxBytes = Math.min(listing.maxBytes, MAX_BYTES);
  const { output, status, complaint } = await look(target, { script, input, timeoutMs, maxBytes });
  if (status === undefined)
    return { output, error: complaint, isUnanswered: Buffer.byteLength(output) < maxBytes };
  const isGarbled = output.includes(UNDECODABLE);
  return { output, error: findListingProblem(listing, status, complaint, isGarbled) };
}

/** The output of a fixed script that only reads. */
export async function ask(target: SshTarget, script: string, ...args: string[]): Promise<string> {
  const argv = ["bash", "--norc", "-c", script, "belay", ...args];
  const { output, error } = await listRemotely(target, { ...AT_ROOT, argv, ...ASK_LIMITS });
  if (!error) return output;
  const { address } = target;
  const named = error.startsWith(address) ? error : `${address} cannot be read: ${error}`;
  throw new BelayError("unavailable", named);
}
