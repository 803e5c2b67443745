import { find } from "../../files/locate";
import { HOLE } from "../../holes";
import { parseArguments } from "../../options";
import type { Repository } from "./repository";
import { switchTo } from "./state";
import { topOf } from "./worktree";

const CHECKOUT = {
  flags: "-t|--track -d|--detach -p|--patch",
  values: "-b|-c|--create|-B|-C|--force-create|--orphan --conflict",
};
const BRANCH = {
  flags: "-m|-M|--move -u|--set-upstream-to|-t|--track -d|-D|--delete",
};
const CONFIG_WRITES = /^(--(unset|remove|rename|edit|replace)|-e$|(unset|edit|re\w+-section)$)/;

/** Notes what a call changes about where a later push in the same command goes. */
export async function noteChanges(
  repository: Repository,
  name: string,
  words: string[],
): Promise<void> {
  const state = await repository.state();
  const branch = await branchAfter(repository, name, words);
  if (branch !== undefined) switchTo(repository.call, await topOf(repository.call), branch);

  const operands = words.filter((word) => !word.startsWith("-"));
  if (name === "config") {
    const [key = HOLE, value] = operands[0] === "set" ? operands.slice(1) : operands;
    if (words.some((word) => CONFIG_WRITES.test(word))) state.hasUnknownSettings = true;
    else if (value !== undefined) state.settings.push([key, value]);
  } else if (name === "branch") {
    const args = parseArguments(words, BRANCH);
    if (args.has("-u")) state.hasUnknownSettings = true;
    if (!args.has("-d", "-u")) state.hasNewBranches = true;
  } else if (name === "remote" && /^(add|rename|set-url)$/.test(operands[0] ?? "")) {
    state.hasUnknownSettings = true;
  } else if (name === "update-ref" || (name === "fetch" && words.join().includes(":"))) {
    state.hasNewBranches = true;
  }
}

/** The branch that the call leaves checked out, if it may change that. */
async function branchAfter(
  repository: Repository,
  name: string,
  words: string[],
): Promise<string | undefined> {
  if (name === "checkout" || name === "switch") return checkedOut(repository, name, words);
  if (name === "branch") {
    const args = parseArguments(words, BRANCH);
    const [renamed, old] = args.operands.toReversed();
    const isCurrent = old === undefined || old === (await repository.branch()).name;
    return args.has("-m") && isCurrent ? renamed : undefined;
  }
  const values = "--onto -s|--strategy -X|--strategy-option -x|--exec -m";
  const [first, second] = parseArguments(words, { values }).operands;
  if (name === "rebase") return second;
  if (name === "stash") return first === "branch" ? second : undefined;
  if (name === "symbolic-ref") return second?.replace(/^refs\/heads\//, "");
  return name === "bisect" ? HOLE : undefined;
}

async function checkedOut(
  repository: Repository,
  name: string,
  words: string[],
): Promise<string | undefined> {
  const args = parseArguments(words, CHECKOUT);
  const made = args.last("-b");
  if (made !== undefined) return made;
  const [first, ...paths] = args.operands;
  if (first === undefined || first === "HEAD" || args.has("-d", "-p")) return undefined;
  if (name === "checkout") {
    if (paths.length > 0 || words.slice(0, -1).includes("--")) return undefined;
    const isPath = /^:|[*?[]/.test(first) || (await find(repository.call, first, false))?.node;
    if (isPath && !(await repository.branches()).includes(first)) return undefined;
  }
  if (args.has("-t")) return first.replace(/^(refs\/)?(remotes\/)?[^/]+\//, "");
  return first === "-" || first.includes("@{") ? HOLE : first;
}
