// The untracked files that `git clean` and `git stash -u` take away.
import { posix } from "node:path";
import { inDoubt, type Call } from "../../context";
import type { Effect } from "../../effects";
import { remove } from "../../files/change";
import { find } from "../../files/locate";
import { parseArguments, type Arguments } from "../../options";
import { below, isWithin } from "../../paths";
import type { Repository } from "./repository";
import { discard, reachOf, topOf } from "./worktree";

export const CLEAN_OPTIONS = { flags: "-d -f|--force -x -X -q|--quiet", values: "-e|--exclude" };
const STASH = {
  flags: "-a|--all -u|--include-untracked -q|--quiet -k|--keep-index",
  values: "-m|--message",
};
const SPARED = /^Would (skip repository|refuse to remove)/;

/** `before` is how many effects the command had when this call began. */
export async function deleteUntracked(
  repository: Repository,
  name: "clean" | "stash",
  words: string[],
  before: number,
): Promise<void> {
  const { call } = repository;
  const cleaning = name === "clean" ? words : cleaningOfStash(words);
  if (!cleaning) return;
  const args = parseArguments(cleaning, CLEAN_OPTIONS);
  // An earlier step may change what is tracked or ignored, and git can only say what holds now.
  const isStale = call.trace.effects.slice(0, before).some(mayChangeFiles);
  const listed = isStale ? undefined : await listCleaned(repository, args);
  if (listed) {
    await remove(args.has("-f") ? call : inDoubt(call), listed, "trees");
    return;
  }
  const pathspecs = args.operands.length > 0 ? args.operands : ["."];
  for (const pathspec of pathspecs)
    await discard(call, "delete", [args.has("-X") ? await outermost(call, pathspec) : pathspec]);
}

/** After it has saved them, a stash removes untracked files by this `git clean`. */
function cleaningOfStash(words: string[]): string[] | undefined {
  const args = parseArguments(words, STASH);
  if (!args.has("-a", "-u") || /^(show|list)$/.test(words[0] ?? "")) return undefined;
  const paths = words[0] === "save" ? [] : args.operands.slice(words[0] === "push" ? 1 : 0);
  return [args.has("-a") ? "-fdx" : "-fd", "--", ...(paths.length > 0 ? paths : [":/"])];
}

function mayChangeFiles(effect: Effect): boolean {
  return "change" in effect ? effect.kind !== "aim" : /^(act|unknown)$/.test(effect.kind);
}

/** What git's own dry run names, or undefined if that is not sure. */
async function listCleaned(repository: Repository, args: Arguments): Promise<string[] | undefined> {
  const { globals, call } = repository;
  const folder = (await find(call, ".", true))?.path;
  // Another user may have other ignore files.
  if (args.strangers.length > 0 || call.elevated || globals?.has("-c", "--literal-pathspecs"))
    return undefined;
  const options = args.options.flatMap(({ name, value }) =>
    name === "-q" ? [] : [name, ...(value === undefined ? [] : [value])],
  );
  if (folder === undefined || !(await repository.ask("rev-parse", "--git-dir"))) return undefined;
  const dryRun = ["-c", "core.quotePath=false", "clean", "--dry-run", ...options];
  const output = await repository.ask(...dryRun, "--", ...args.operands);
  const lines = output?.split("\n").filter((line) => line !== "" && !SPARED.test(line));
  // Git puts a name with a control character in quotes.
  if (!lines?.every((line) => /^Would remove [^"]/.test(line))) return undefined;
  // It may name `../`, which only a full path lets be removed.
  return lines.map((line) => posix.resolve(folder, line.slice("Would remove ".length)));
}

/** With `-X`, git removes the whole of an ignored folder that is on the way to a pathspec. */
async function outermost(call: Call, pathspec: string): Promise<string> {
  const top = await topOf(call);
  const path = (await find(call, await reachOf(call, pathspec), false))?.path;
  if (path === undefined || path === top || !isWithin(path, top)) return pathspec;
  return below(top, path.slice(below(top, "").length).replace(/\/.*/s, ""));
}
