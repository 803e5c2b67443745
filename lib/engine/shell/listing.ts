import type { Call, WalkContext } from "./context";
import type { Listing } from "./facts";
import { find, prefetch } from "./files/locate";
import { readInput } from "./files/read";
import { HOLE, isKnown } from "./holes";
import { LIMITS } from "./limits";
import { LISTERS } from "./listers";
import { parseArguments } from "./options";
import { below } from "./paths";
import { fixed, type Text } from "./streams";
import { isHarmlessToExport } from "./variables";

const FULL = { seconds: 5, bytes: 32_000_000 };
/** For a listing past a limit. */
const BRIEF = { seconds: 0.5, bytes: 2_000_000 };
/** For a command that is denied anyway, whose listing only names some of the files. */
const SAMPLE = { ...BRIEF, bytes: 1_000_000 };

/** What a call prints: the real tool's output where it is safe to run, and otherwise a hole. */
export function outputOf(call: Call): Text {
  const lister = LISTERS.get(call.name);
  if (!lister) return fixed(HOLE);
  const at = { ...call, scope: call.scope.fork() };
  const args = parseArguments(call.args, lister);
  const files = lister.takes === "input" ? args.operands.slice(lister.script?.(args) ?? 0) : [];
  if (
    call.name === "cat" &&
    (files.includes("-") || (files.length === 0 && args.strangers.length > 0))
  ) {
    const passedOn = call.stdin.claim();
    return async () => (await passedOn()) + HOLE;
  }
  const input = lister.takes === "input" && files.length === 0 ? call.stdin.claim() : fixed("");
  const [file] = files;
  const isSafe = args.strangers.length === 0 && (lister.accepts?.(args) ?? true);
  if (!isSafe || files.length > 1 || (file && call.args.at(-1) !== file)) return fixed(HOLE);

  return async () => {
    // A file goes in as input, so that the tool itself opens nothing.
    const argv = [call.name, ...(file ? call.args.slice(0, -1) : call.args)];
    const text = await (file ? readInput(at, file) : input());
    if (file && call.name === "wc") return HOLE;
    const paths = args.operands.length > 0 ? args.operands : ["."];
    const isStale = lister.takes === "paths" && (await noteListed(at, paths)) !== "nothing";
    const output = await list(at, argv, text);
    return isStale ? stale(at, call.name, output) : output;
  };
}

/** Runs a call that cannot write. Output that may be incomplete ends in a hole. */
export async function list(
  at: WalkContext,
  argv: string[],
  input: string,
  onOutput?: Listing["onOutput"],
): Promise<string> {
  const { cwd } = at.scope;
  const own = Object.entries(at.scope.ownEnvironment());
  const env = Object.fromEntries(own.filter(([name]) => isHarmlessToExport(name)));
  if (![cwd, ...argv, ...Object.values(env)].every(isKnown) || input === HOLE) return HOLE;

  const { budget, pass } = at.trace;
  const isSpared = pass.effort !== "full" && searchesTrees(argv);
  if (isSpared && (pass.effort === "glance" || pass.isCut)) {
    pass.isCut = true;
    return HOLE;
  }
  // Past the limit a listing may still show a broken rule, so as many again are run briefly.
  const fits = budget.spend("listings") && !budget.passed.has("seconds");
  if (budget.left("listings") < -LIMITS.listings.most) return HOLE;
  const { seconds, bytes } = isSpared ? SAMPLE : fits ? FULL : BRIEF;
  const { output, error } = await at.disk.facts.list({
    argv,
    // A folder that the command makes does not exist yet; what is listed in it is stale anyway.
    cwd: at.disk.overlay.nodes.has(cwd) ? "/" : cwd,
    env,
    input: input.replaceAll(HOLE, ""),
    timeoutMs: Math.min(seconds, Math.max(budget.left("seconds") / 2, BRIEF.seconds)) * 1000,
    maxBytes: bytes,
    onOutput,
  });
  const isEmptyMatch = argv[0] === "ls" && output === "" && (await allMissing(at, argv));
  if (error && !isEmptyMatch) {
    pass.isCut ||= isSpared;
    at.trace.blindSpots.add(`Belay cannot see all that ${argv[0]} would list: ${error}.`);
    return output.replace(/[^\n\0]{1,4096}$/, "") + HOLE;
  }
  return isKnown(input) ? output : output + HOLE;
}

function searchesTrees([program, ...args]: string[]): boolean {
  if (program === "ls") return args.some((word) => /^(-\w*R|--rec)/.test(word));
  return program === "find" || program === "du";
}

/** Notes where a listing looks, and says what earlier parts of the command have changed there. */
export async function noteListed(
  at: WalkContext,
  words: string[],
): Promise<"nothing" | "removals" | "more"> {
  const { overlay } = at.disk;
  const listed = new Set<string>();
  let changed: "nothing" | "removals" | "more" = "nothing";
  await prefetch(at, words);
  for (const word of words) {
    const place = await find(at, word, true);
    const paths = place ? [place.path, ...place.via] : [];
    // From a folder that is not there today, no tool can follow a relative path.
    const isAdrift = !word.startsWith("/") && overlay.nodes.has(at.scope.cwd);
    if (!place || place.unsure || isAdrift || paths.some((it) => overlay.alteredAt.has(it)))
      changed = "more";
    else if (changed === "nothing" && paths.some((it) => overlay.removedAt.has(it)))
      changed = "removals";
    listed.add(place?.node?.type === "folder" ? below(word, "*") : word);
  }
  at.trace.lastListed = [...listed];
  return changed;
}

export function stale(at: WalkContext, tool: string, output: string): string {
  at.trace.blindSpots.add(`${tool} lists files that an earlier part of the command changes.`);
  return isKnown(output) ? output + HOLE : output;
}

/** A glob that matches nothing reaches `ls` as written, and the disk can confirm the complaint. */
async function allMissing(at: WalkContext, argv: string[]): Promise<boolean> {
  const operands = argv.slice(1).filter((word) => !word.startsWith("-"));
  for (const word of operands) {
    if ((await find(at, word, false))?.absence !== "missing") return false;
  }
  return operands.length > 0;
}
