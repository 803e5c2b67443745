import type { WalkContext } from "../context";
import type { Listing } from "../facts";
import { find } from "../files/locate";
import { HOLE, isKnown } from "../holes";
import { list, noteListed, stale } from "../listing";
import { below, isWithin, nameOf } from "../paths";
import { ENTRY_FORMAT, EntryReader } from "../printed-entries";
import { hasTest, isAction, selecting, type FindAction, type FindCall } from "./find-expression";

/** The paths that one action of find is given. They end in a hole if there may be more. */
export async function select(
  at: WalkContext,
  call: FindCall,
  action: FindAction,
): Promise<string[]> {
  const { roots, isFresh, isStale } = await survey(at, call, ignoresRemovals(call));
  if (call.stranger) return [HOLE];
  if (roots.length === 0) return [];
  const described = isFresh && (await describe(at, call, action));
  if (described) return described;
  const output = await run(at, call, roots, selecting(call, action, ["-print0"]));
  return (isStale ? stale(at, "find", output) : output).split("\0").filter(Boolean);
}

/** What a find prints whose only actions are prints. */
export async function printed(at: WalkContext, call: FindCall): Promise<string> {
  const { roots, isFresh, isStale } = await survey(at, call, false);
  if (call.stranger) return HOLE;
  if (roots.length === 0) return "";

  const whole = withImpliedPrint(call);
  const [action, ...others] = whole.expression.filter(isAction);
  const end = { "-print": "\n", "-print0": "\0" }[action?.name ?? ""];
  const paths =
    action && end && others.length === 0 && isFresh && (await describe(at, whole, action));
  if (paths) {
    if (paths.at(-1) !== HOLE) paths.push("");
    return paths.join(end);
  }
  const words = call.expression.flatMap((it) => (isAction(it) ? [it.name, ...it.words] : it));
  const output = await run(at, call, roots, words);
  return isStale ? stale(at, "find", output) : output;
}

interface Survey {
  /** Those that exist. */
  roots: string[];
  /** Nothing that the command has done so far is in the search's way. */
  isFresh: boolean;
  /** What it finds today may not be what it finds by then. */
  isStale: boolean;
}

async function survey(
  at: WalkContext,
  call: FindCall,
  toleratesRemovals: boolean,
): Promise<Survey> {
  const changed = await noteListed(at, call.roots);
  at.trace.lastListed = narrowed(call, at.trace.lastListed);
  const roots: string[] = [];
  for (const root of call.roots) {
    const absence = (await find(at, root, false))?.absence;
    if (absence !== "missing" && absence !== "orphan") roots.push(root);
  }
  const looksElsewhere =
    call.options.includes("-L") ||
    call.expression.some(
      (it) => !isAction(it) && /^-(follow|[ac]?newer(?!.t)|samefile)/.test(it[0] ?? ""),
    );
  const isDisturbed = looksElsewhere ? at.disk.overlay.touches("/") : changed === "more";
  const isStale = isDisturbed || (changed === "removals" && !toleratesRemovals);
  return { roots, isFresh: changed === "nothing" && !isStale, isStale };
}

/** Runs find for real, with an expression that holds only known tests and prints. */
async function run(
  at: WalkContext,
  call: FindCall,
  roots: string[],
  expression: string[],
  onOutput?: Listing["onOutput"],
): Promise<string> {
  const output = await list(at, ["find", ...call.options, ...roots, ...expression], "", onOutput);
  const isForAnother = at.elevated && !at.disk.isRootView;
  if (!isForAnother || !hasTest(call, "-readable", "-writable", "-executable")) return output;
  at.trace.blindSpots.add("What find selects depends on the rights of another user.");
  return isKnown(output) ? output + HOLE : output;
}

/**
 * Has find describe what it selects, which saves asking the host about each file again. That takes
 * GNU find, one root and no link followed, so that each real path follows from the root's.
 */
async function describe(
  at: WalkContext,
  call: FindCall,
  action: FindAction,
): Promise<string[] | undefined> {
  const [root = "", ...others] = call.roots;
  if (others.length > 0 || call.options.length > 0 || hasTest(call, "-follow")) return undefined;
  const place = await find(at, root, false);
  // Removing a link that the root is reached through would change where later words lead.
  const isPlain =
    place?.node?.type === "folder" && !place.via.some((it) => isWithin(it, place.path));
  if (!isPlain || !(await at.disk.facts.hasGnuFind?.())) return undefined;

  const real = below(place.path, "");
  // What find deletes by itself is never spelled out, so it may as well print real paths.
  const deletes = action.name === "-delete";
  const printedAs = deletes ? real : below(root, "");
  const path = deletes ? `${real.replace(/[%\\]/g, "$&$&")}%P` : "%p";
  const format = ENTRY_FORMAT.replace("%p", () => path);
  const reader = new EntryReader();
  let hasHole = false;
  const take = (piece: string): boolean => {
    hasHole ||= !isKnown(piece);
    reader.read(piece);
    return true;
  };
  take(await run(at, call, [root], selecting(call, action, ["-printf", format]), take));
  const { entries } = reader;
  // Files before folders is the same deletion, and lets all the files be followed in one go.
  if (deletes) entries.sort((a, b) => +(a.type === "folder") - +(b.type === "folder"));
  const words = entries.map(({ path }) => (path.length > printedAs.length ? path : root));
  const realPath = (word: string): string =>
    printedAs === real ? word : real + word.slice(printedAs.length);
  if (!hasHole) at.disk.remember(at.scope.cwd, entries, realPath);
  return reader.isCut ? [...words, HOLE] : words;
}

function withImpliedPrint(call: FindCall): FindCall {
  if (call.expression.some(isAction) || hasTest(call, "-quit")) return call;
  const tests = call.expression.length > 0 ? [["("], ...call.expression, [")"]] : [];
  return { ...call, expression: [...tests, { name: "-print", words: [], batched: false }] };
}

/** Whether files removed earlier in the command can only shrink the selection. */
function ignoresRemovals(call: FindCall): boolean {
  if (hasTest(call, "-quit", "-links")) return false;
  const onlyDeletes = call.expression.every(
    (it) => !isAction(it) || /^-(delete|print)/.test(it.name),
  );
  const onlyFiles = call.expression.some((it) => !isAction(it) && it.join(" ") === "-type f");
  return onlyDeletes || (onlyFiles && !hasTest(call, "-o", "-or", "!", "-not", ","));
}

/** Where the search aims, as closely as its `-name` says. */
function narrowed(call: FindCall, aims: string[]): string[] {
  const name = call.expression.find((item) => !isAction(item) && item[0] === "-name");
  if (!Array.isArray(name) || hasTest(call, "-o", "-or", "!", "-not", ",")) return aims;
  return aims.map((aim) => aim.replace(/\/\*$/, () => `/${nameOf(name[1] ?? "*")}`));
}
