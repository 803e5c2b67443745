import { execFile, type ExecFileException } from "node:child_process";
import { messageOf } from "@/lib/errors";
import type { Listing, ListingResult } from "@/lib/shell/facts";
import { formatBytes } from "@/lib/text/format";

const SYSTEM_PATH = "/usr/bin:/bin";

export function runListing(
  listing: Listing,
  hostEnv: Record<string, string | undefined>,
): Promise<ListingResult> {
  const [program = "", ...args] = listing.argv;
  const env = { ...hostEnv, ...listing.env, PATH: searchPath(hostEnv) };
  const options = {
    cwd: listing.cwd,
    env: env as unknown as NodeJS.ProcessEnv,
    timeout: Math.max(1, Math.ceil(listing.timeoutMs)),
    maxBuffer: listing.maxBytes,
    killSignal: "SIGKILL",
  } as const;

  return new Promise((resolve) => {
    try {
      const child = execFile(
        /*turbopackIgnore: true*/ program,
        args,
        options,
        (failure, output, complaint) => {
          const garbled = output.includes("\ufffd") ? "a name is not valid UTF-8" : undefined;
          resolve({ output, error: explain(failure, complaint, listing) ?? garbled });
        },
      );
      // A tool such as `head` stops reading early.
      child.stdin?.on("error", () => undefined).end(listing.input);
    } catch (error) {
      resolve({ output: "", error: messageOf(error) });
    }
  });
}

/** A relative entry would let a file in the working folder stand in for a tool. */
export function searchPath({ PATH = "" }: Record<string, string | undefined>): string {
  const folders = PATH.split(":").filter((folder) => folder.startsWith("/"));
  return folders.join(":") || SYSTEM_PATH;
}

function explain(
  failure: ExecFileException | null,
  complaint: string,
  { argv, maxBytes }: Listing,
): string | undefined {
  if (!failure) return undefined;
  if (failure.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return `it is longer than the limit of ${formatBytes(maxBytes)}`;
  }
  if (failure.killed) return "it ran past the time limit";
  const matchedNothing = argv[0] === "grep" && failure.code === 1 && complaint === "";
  return matchedNothing ? undefined : (complaint || failure.message).split("\n")[0];
}
