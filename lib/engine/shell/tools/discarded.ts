// Which of the files in its reach a git command that discards work would really change.
import { posix } from "node:path";
import { ofKind } from "../effects";
import { parseArguments, type Arguments } from "../options";
import { below } from "../paths";
import type { Repository } from "./git/repository";
import { topOf } from "./git/worktree";

const GRAMMAR = { values: "-s|--source -b|-c|--create -B|-C|--force-create -e|--exclude -m" };
const MAX_COMPARED_BYTES = 4_000_000;

/** Lets a rule ask about the sweeps of one call. `before` is how many effects came before it. */
export function narrowSweeps(repository: Repository, words: string[], before: number): void {
  const [name = "", ...rest] = words;
  // A worktree is removed whole.
  if (name === "worktree") return;
  for (const sweep of ofKind(repository.call.trace.effects.slice(before), "sweep"))
    sweep.changesAmong ??= (isWanted) => changedAmong(repository, name, rest, isWanted);
}

async function changedAmong(
  repository: Repository,
  name: string,
  words: string[],
  isWanted: (path: string) => boolean,
): Promise<string | undefined> {
  const args = parseArguments(words, GRAMMAR);
  const top = await topOf(repository.call);
  const list = async (options: string[], pathspecs: string[]): Promise<string[]> => {
    const reach = pathspecs.length > 0 ? pathspecs : [name === "clean" ? "." : ":/"];
    const output = await repository.ask(
      "ls-files",
      "-z",
      "--full-name",
      ...options,
      "--",
      ...reach,
    );
    const paths = (output ?? "").split("\0").filter(Boolean);
    return paths.map((it) => below(top, it)).filter(isWanted);
  };
  if (name === "rm") return (await list([], args.operands))[0];
  if (name === "clean" || name === "stash") {
    const ignored = args.has("-x", "-a", "--all") ? [] : ["--exclude-standard"];
    const options = ["--others", ...ignored, ...(args.has("-X") ? ["--ignored"] : [])];
    return (await list(options, name === "clean" ? args.operands : []))[0];
  }

  const { source, pathspecs } = await sourceOf(repository, name, args);
  // Compared here, since `git diff` would run the repository's filter programs.
  for (const path of await list([], pathspecs)) {
    const object = `${source}:${posix.relative(top, path)}`;
    const stored = await repository.ask("cat-file", "blob", object);
    const today = await repository.call.disk.facts.readText(path, MAX_COMPARED_BYTES);
    // A commit that lacks the file takes it away, unless paths are only copied out of it.
    const removes = name !== "checkout" || pathspecs.length === 0;
    const isChanged =
      stored === undefined
        ? removes && (await isCommit(repository, source))
        : today !== undefined && stored.replaceAll("\r\n", "\n") !== today.replaceAll("\r\n", "\n");
    if (isChanged) return path;
  }
  return undefined;
}

/** Where the files are taken from: a commit, or the index, whose name is empty. */
async function sourceOf(
  repository: Repository,
  name: string,
  args: Arguments,
): Promise<{ source: string; pathspecs: string[] }> {
  const { operands } = args;
  if (name === "restore") {
    const fallback = args.has("-S", "--staged") ? "HEAD" : "";
    return { source: args.last("-s") ?? fallback, pathspecs: operands };
  }
  const [first, ...others] = operands;
  if (name !== "checkout" || first === undefined) return { source: first ?? "HEAD", pathspecs: [] };
  const namesCommit = await isCommit(repository, first);
  return namesCommit ? { source: first, pathspecs: others } : { source: "", pathspecs: operands };
}

async function isCommit(repository: Repository, name: string): Promise<boolean> {
  const found = await repository.ask("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
  return Boolean(found);
}
