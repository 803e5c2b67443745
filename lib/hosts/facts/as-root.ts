import type { Absence, Entry, HostFacts, Listing, ListingResult, Tree } from "@/lib/shell/facts";
import { below, nameOf, parentOf } from "@/lib/shell/paths";
import { ENTRY_FORMAT, parseEntries } from "@/lib/shell/printed-entries";
import { UNDECODABLE } from "./files";

const TIMEOUT_MS = 5000;
const MAX_OUTPUT_BYTES = 64_000_000;
/** Of paths in one call: at three bytes each, within what any system takes as arguments. */
const BATCH_CHARACTERS = 40_000;

/** The listing tools that look at the disk. The others only work on the text they are given. */
const LOOKS_AT_DISK = new Set(["find", "ls", "du", "stat", "readlink", "realpath"]);
/** These answer an ordinary user differently, with no error to show for it. */
const DEPENDS_ON_USER = /^(readlink|realpath|-readable|-writable|-executable)$/;

/**
 * A machine as root sees it. `own` is asked first and `sudo -n` only about what is hidden from it,
 * which keeps the auth log short. Programs run through `own.list`, so any kind of host will do.
 * Whatever fails stays hidden.
 */
export function asRoot(own: HostFacts): HostFacts {
  /** Learnt once. Each refusal is logged, and may be mailed to root. */
  let isPermitted: boolean | undefined;

  function sudo(argv: string[]): Promise<ListingResult> {
    const listing = {
      cwd: "/",
      input: "",
      env: {},
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_OUTPUT_BYTES,
    };
    return own.list({ ...listing, argv: withSudo(argv) });
  }

  async function find(args: string[]): Promise<ListingResult> {
    if (isPermitted === false) return { output: "", error: "sudo refused to run find" };
    const result = await sudo(["find", ...args]);
    const hasRun = !result.error || result.output !== "";
    isPermitted ??= hasRun || !(await sudo(["find", "/", "-maxdepth", "0", "-printf", ""])).error;
    return result;
  }

  async function stat(paths: string[]): Promise<(Entry | Absence)[]> {
    return revealing(paths, await own.stat(paths), async (hidden) => {
      const { output } = await find([...hidden, "-maxdepth", "0", "-printf", ENTRY_FORMAT]);
      const found = new Map(parseEntries(output).map((entry) => [entry.path, entry]));
      const missing = await provenMissing(hidden.filter((path) => !found.has(path)));
      return hidden.map((path) => found.get(path) ?? (missing.has(path) ? "missing" : "hidden"));
    });
  }

  /** find fails alike on a missing path and on one it cannot reach. Only the folder can tell. */
  async function provenMissing(paths: string[]): Promise<Set<string>> {
    const named = paths.filter((path) => parentOf(path) !== path && !path.includes(UNDECODABLE));
    const folders = [...new Set(named.map(parentOf))];
    const listed = folders.length > 0 ? await names(folders) : [];
    const contents = new Map(
      listed.map((it, index) => [
        folders[index],
        Array.isArray(it) ? new Set([".", "..", ...it]) : it,
      ]),
    );
    const lacks = (path: string): boolean => {
      const held = contents.get(parentOf(path));
      return held instanceof Set ? !held.has(nameOf(path)) : held === "missing";
    };
    return new Set(named.filter(lacks));
  }

  async function names(folders: string[]): Promise<(string[] | Absence)[]> {
    return revealing(folders, await own.names(folders), async (hidden) => {
      const absences = (await stat(hidden)).map(whyNoNames);
      const held = await namesInAll(hidden.filter((_, index) => !absences[index]));
      return hidden.map((folder, index) => absences[index] ?? held.get(folder) ?? "hidden");
    });
  }

  /** Empty if any part of the listing fails. */
  async function namesInAll(folders: string[]): Promise<Map<string, string[]>> {
    if (folders.length === 0) return new Map();
    const children = ["-mindepth", "1", "-maxdepth", "1", "-printf", "%H\\0%f\\0"];
    const { output, error } = await find(["-H", ...folders, ...children]);
    if (error) return new Map();
    const held = new Map<string, string[]>(folders.map((folder) => [folder, []]));
    for (const [, folder = "", name = ""] of output.matchAll(/([^\0]+)\0([^\0]+)\0/g)) {
      held.get(folder)?.push(name);
    }
    return held;
  }

  async function walk(folder: string, maxEntries: number): Promise<Tree> {
    const seen = await own.walk(folder, maxEntries);
    if (seen.gap !== "hidden" || !folder.startsWith("/")) return seen;
    const { output, error } = await find(["-H", folder, "-mindepth", "1", "-printf", ENTRY_FORMAT]);
    const entries = parseEntries(output).filter(({ path }) => !path.includes(UNDECODABLE));
    if (entries.length > maxEntries) return { entries: entries.slice(0, maxEntries), gap: "limit" };
    if (!error) return { entries };
    return entries.length > seen.entries.length ? { entries, gap: "hidden" } : seen;
  }

  async function readText(path: string, maxBytes: number): Promise<string | undefined> {
    const text = await own.readText(path, maxBytes);
    // The kernel's own files claim to be empty, and some never end.
    if (text !== undefined || /^\/(proc|sys)\//.test(path)) return text;
    const [entry] = await stat([path]);
    if (typeof entry !== "object" || entry.type !== "file" || entry.bytes > maxBytes) return;
    const { output, error } = await sudo(["head", "-c", `${maxBytes + 1}`, "--", path]);
    return error || output.includes("\0") || Buffer.byteLength(output) > maxBytes
      ? undefined
      : output;
  }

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

  return { ...own, stat, names, walk, readText, list };
}

function withSudo(argv: string[]): string[] {
  return ["sudo", "-n", "--", ...argv];
}

function whyNoNames(entry: Entry | Absence): Absence | undefined {
  if (typeof entry === "string") return entry;
  return entry.type === "folder" || entry.type === "link" ? undefined : "missing";
}

/** Replaces each hidden answer with what `reveal` says, which gets the paths in batches. */
async function revealing<Answer>(
  paths: string[],
  answers: (Answer | Absence)[],
  reveal: (hidden: string[]) => Promise<(Answer | Absence)[]>,
): Promise<(Answer | Absence)[]> {
  // find could take anything but an absolute path for part of its expression.
  const hidden = paths.filter((path, index) => answers[index] === "hidden" && path.startsWith("/"));
  const revealed = new Map<string, Answer | Absence>();
  for (const batch of inBatches(new Set(hidden))) {
    const found = await reveal(batch);
    batch.forEach((path, index) => revealed.set(path, found[index] ?? "hidden"));
  }
  return paths.map((path, index) => revealed.get(path) ?? answers[index] ?? "hidden");
}

function* inBatches(paths: Iterable<string>): Generator<string[]> {
  let batch: string[] = [];
  let characters = 0;
  for (const path of paths) {
    batch.push(path);
    characters += path.length + 1;
    if (characters < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
