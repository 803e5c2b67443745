import { BelayError } from "@/lib/errors";
import type { Listing, ListingResult } from "@/lib/shell/facts";
import { quote } from "@/lib/shell/quote";
import { runListing } from "../facts/listing";
import { explainFailure, exporting, scriptCall, sshEnvironment, type SshTarget } from "./client";

/** What comes before this was printed by the login shell. */
const MARK = "\0belay\0";
const ASK_LIMITS = { timeoutMs: 15_000, maxBytes: 1_000_000 };

/** Runs a program on the host, as `runListing` does here. */
export async function listRemotely(target: SshTarget, listing: Listing): Promise<ListingResult> {
  const pieces: string[] = [];
  const onOutput = listing.onOutput ?? ((piece: string) => pieces.push(piece) > 0);
  let greeting: string | null = "";
  function afterGreeting(piece: string): boolean {
    if (greeting === null) return onOutput(piece);
    const text = greeting + piece;
    const at = text.indexOf(MARK);
    greeting = at === -1 ? text : null;
    return at === -1 || onOutput(text.slice(at + MARK.length));
  }

  const { argv, cwd, env, input, timeoutMs } = listing;
  if ([...argv, cwd, ...Object.values(env)].some((word) => word.includes("\0"))) {
    return { output: "", error: "an argument holds a NUL character" };
  }
  const script = [
    `printf '\\0belay\\0'; ${exporting(env)} cd -- ${quote(cwd)} || exit`,
    // Closing the connection would not end it.
    `timeout -s KILL ${Math.ceil(timeoutMs / 1000) + 1} ${argv.map(quote).join(" ")}`,
  ].join("\n");
  const orNoMatch = argv[0] === "grep" ? " || [ $? = 1 ]" : "";
  const call = { argv: scriptCall(target), cwd: "/", env: {}, onOutput: afterGreeting };
  const { error } = await runListing(
    { ...listing, ...call, input: `${script}${orNoMatch}\0${input}` },
    sshEnvironment(),
  );
  // A forced command can succeed without running the script.
  if (greeting !== null) return { output: "", error: explainFailure(target.address, error ?? "") };
  return { output: pieces.join(""), error };
}

/** The output of a fixed script that only reads. */
export async function ask(target: SshTarget, script: string, ...args: string[]): Promise<string> {
  const argv = ["bash", "--norc", "-c", script, "belay", ...args];
  const listing = { argv, cwd: "/", input: "", env: {}, ...ASK_LIMITS };
  const { output, error } = await listRemotely(target, listing);
  if (!error) return output;
  const named = error.includes(target.address)
    ? error
    : `${target.address} cannot be read: ${error}`;
  throw new BelayError("unavailable", named);
}
