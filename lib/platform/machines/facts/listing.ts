import { spawn } from "node:child_process";
import { once } from "node:events";
import { formatBytes, hasRawBytes, messageOf, NameDecoder, onDisk } from "@/lib/base";
import type { Listing, ListingResult } from "@/lib/engine/shell";

type Environment = Record<string, string | undefined>;

const SYSTEM_PATH = "/usr/bin:/bin";
const MAX_COMPLAINT_CHARACTERS = 2000;
const GARBLED = "a name is not valid UTF-8";

/** For a program that needs no folder, input or variables. */
export const AT_ROOT = { cwd: "/", input: "", env: {} };

export async function runListing(listing: Listing, hostEnv: Environment): Promise<ListingResult> {
  const pieces: string[] = [];
  const onOutput = listing.onOutput ?? ((piece: string) => pieces.push(piece) > 0);
  const error = await run(listing, hostEnv, onOutput).catch(messageOf);
  return { output: pieces.join(""), error };
}

/** A relative entry would let a file in the working folder stand in for a tool. */
export function searchPath({ PATH = "" }: Environment): string {
  const folders = PATH.split(":").filter((folder) => folder.startsWith("/"));
  return folders.join(":") || SYSTEM_PATH;
}

/** Returns why the output may be incomplete, if it may. */
async function run(
  listing: Listing,
  hostEnv: Environment,
  onOutput: (piece: string) => boolean,
): Promise<string | undefined> {
  const { argv, cwd, env, input, timeoutMs, maxBytes } = listing;
  // Node can hand a program only UTF-8 as its arguments and folder.
  if (hasRawBytes(cwd) || argv.some(hasRawBytes)) return GARBLED;
  const [program = "", ...args] = argv;
  const child = spawn(/*turbopackIgnore: true*/ program, args, {
    cwd,
    env: { ...hostEnv, ...env, PATH: searchPath(hostEnv) } as unknown as NodeJS.ProcessEnv,
  });
  const decoder = new NameDecoder();
  let [bytes, complaint] = [0, ""];
  let stopped: string | undefined;
  const stop = (why: string): void => {
    stopped ??= why;
    // A program that runs as root cannot be killed, but ends when its output is closed.
    child.stdout.destroy();
    child.stderr.destroy();
    child.kill("SIGKILL");
  };

  child.stdout.on("data", (piece: Buffer) => {
    bytes += piece.length;
    if (bytes > maxBytes) stop(`it is longer than the limit of ${formatBytes(maxBytes)}`);
    else if (!onOutput(decoder.write(piece))) stop("no more was wanted");
  });
  child.stderr.setEncoding("utf8").on("data", (piece: string) => {
    if (complaint.length < MAX_COMPLAINT_CHARACTERS) complaint += piece;
  });
  // A tool such as `head` stops reading early.
  child.stdin.on("error", () => undefined).end(onDisk(input));
  const timer = setTimeout(() => stop("it ran past the time limit"), timeoutMs);
  const [status] = await once(child, "close").finally(() => clearTimeout(timer));
  const rest = decoder.end();
  if (rest !== "" && !stopped) onOutput(rest);

  return stopped ?? findListingProblem(listing, status, complaint, false);
}

/** For a program that ended by itself. */
export function findListingProblem(
  { argv: [program], explain }: Listing,
  status: number | null,
  complaint: string,
  isGarbled: boolean,
): string | undefined {
  const matchedNothing = program === "grep" && status === 1 && complaint === "";
  if (status !== 0 && !matchedNothing)
    return explain?.(complaint) || complaint.split("\n")[0] || `${program} failed`;
  return isGarbled ? GARBLED : undefined;
}
