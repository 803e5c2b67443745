import { hasRawBytes } from "@/lib/base";
import {
  type Absence,
  type Entry,
  ENTRY_FORMAT,
  type HostFacts,
  type Links,
  type ListingResult,
  nameOf,
  parentOf,
  parseEntries,
  type Tree,
} from "@/lib/engine/shell";
import { UNDECODABLE } from "./files";
import { SEARCH } from "./links";
import { AT_ROOT } from "./listing";

const TIMEOUT_MS = 5000;
const MAX_OUTPUT_BYTES = 64_000_000;
/** More than entries take on average, so that find can be stopped once it has printed enough. */
const BYTES_PER_ENTRY = 500;
/** Of paths in one call: at three bytes each, within what any system takes as arguments. */
const BATCH_CHARACTERS = 40_000;
const TOP_LEVELS = ["-maxdepth", "3"];

/**
 * Looks with GNU find and head at what is hidden from `own`. They run through `own.list`, each as
 * `wrap` spells its call. Whatever fails stays hidden.
 */
export function throughTools(own: HostFacts, wrap: (argv: string[]) => string[]): HostFacts {
  /** Learnt once. Each refusal by sudo is logged, and may be mailed to root. */
  let isPermitted: boolean | undefined;

  function run(argv: string[], maxBytes: number = MAX_OUTPUT_BYTES): Promise<ListingResult> {
    return own.list({ ...AT_ROOT, argv: wrap(argv), timeoutMs: TIMEOUT_MS, maxBytes });
  }

  async function find(args: string[], maxBytes?: number): Promise<ListingResult> {
    if (isPermitted === false) return { output: "", error: "find cannot be run" };
    const result = await run(["find", ...args], maxBytes);
    const hasRun = !result.error || result.output !== "";
    isPermitted ??= hasRun || !(await run(["find", "/", "-maxdepth", "0", "-printf", ""])).error;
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
    const { output, error } = await find(
      ["-H", folder, "-mindepth", "1", "-printf", ENTRY_FORMAT],
      Math.min(MAX_OUTPUT_BYTES, (maxEntries + 100) * BYTES_PER_ENTRY),
    );
    const entries = parseEntries(output).filter(({ path }) => !path.includes(UNDECODABLE));
    if (entries.length > maxEntries) return { entries: entries.slice(0, maxEntries), gap: "limit" };
    if (!error) return { entries };
    return entries.length > seen.entries.length ? { entries, gap: "hidden" } : seen;
  }

  async function links(folder: string): Promise<Links> {
    const seen = (await own.links?.(folder)) ?? { links: [], closed: [folder], isCut: false };
    if (seen.closed.length === 0) return seen;
    const whole = await find([folder, ...linkSearch(".")], SEARCH.names);
    const isCut = whole.error !== undefined && whole.output.length > SEARCH.names / 2;
    // find goes to the bottom of one folder before the next, so it may have missed most of the top.
    const top = isCut ? await find([folder, ...TOP_LEVELS, ...linkSearch("")]) : whole;
    const printed = [...new Set([whole, top])].flatMap(
      ({ output }) => output.match(/[ld] [^\0]*\0[^\0]*\0/g) ?? [],
    );
    const entries = parseEntries(printed.join(""));
    const closed = entries.filter(({ type }) => type === "folder").map(({ path }) => path);
    return {
      links: [...seen.links, ...entries.filter(({ type }) => type === "link")],
      closed: whole.error && !isCut ? [...closed, ...seen.closed] : closed,
      isCut: isCut || (seen.isCut && whole.error !== undefined),
    };
  }

  async function readText(path: string, maxBytes: number): Promise<string | undefined> {
    const text = await own.readText(path, maxBytes);
    // The kernel's own files claim to be empty, and some never end.
    if (text !== undefined || /^\/(proc|sys)\//.test(path)) return text;
    const [entry] = await stat([path]);
    if (typeof entry !== "object" || entry.type !== "file" || entry.bytes > maxBytes) return;
    const { output, error } = await run(["head", "-c", `${maxBytes + 1}`, "--", path]);
    const isText = !output.includes("\0") && !hasRawBytes(output);
    return error || !isText || Buffer.byteLength(output) > maxBytes ? undefined : output;
  }

  return { ...own, stat, names, walk, links, readText };
}

/** Prints links and closed folders, and `filler` for the rest, so that a limit on bytes ends it. */
function linkSearch(filler: string): string[] {
  return [
    ...["-ignore_readdir_race", "-name", "lost+found", "-prune"],
    ...["-o", "-type", "l", "-printf", ENTRY_FORMAT],
    ...["-o", "!", "-type", "d", "-printf", filler],
    ...["-o", "-readable", "-executable", "-printf", filler.repeat(SEARCH.namesPerFolder)],
    ...["-o", "-printf", ENTRY_FORMAT, "-prune"],
  ];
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
