// Calls of git that can leave commits behind, for a preview to list them.
import { isKnown } from "../../holes";
import { parseArguments } from "../../options";
import { notePreviewable } from "../../previewable";
import { PLAIN_SETTING } from "./commands";
import type { Pushing } from "./push";
import type { Repository } from "./repository";

export type GitDrop = {
  kind: "git";
  /** It has words or options of git's own with which Belay's look could see something else. */
  isUnclear: boolean;
} & Drop;

type Drop =
  /** `words` are those of a dry run of the same push. */
  | { verb: "push"; remote?: string; words: string[] }
  | { verb: "reset"; to: string; isHard: boolean }
  /** `refs` are in full. Without `to`, they are deleted. */
  | { verb: "branch"; refs: string[]; to?: string };

/** Options that decide which refs a push moves. */
const CHOOSING =
  "-f|--force -d|--delete --all|--branches --mirror --prune --tags --atomic --force-if-includes";
const PUSH = {
  flags: `${CHOOSING} -u|--set-upstream -q|--quiet -v|--verbose --no-verify --verify --progress --porcelain --follow-tags --thin`,
  joined: "--force-with-lease --signed",
  values: "-o|--push-option --recurse-submodules",
};
const RESET = { flags: "--hard --soft --mixed --merge --keep -q|--quiet -N" };
const BRANCH = {
  flags: "-D -d|--delete -f|--force -r|--remotes -q|--quiet -v|--verbose -t|--track --no-track",
};

export function noteDrop(
  { call, globals }: Repository,
  [name, ...words]: string[],
  pushing?: Pushing,
): void {
  const found = pushing ? readPush(words, pushing) : READERS.get(name)?.(words);
  if (!found) return;
  const isSteered =
    globals?.has("--git-dir", "--work-tree", "--no-replace-objects") ||
    globals?.strangers.length ||
    globals?.all("-c").some((it) => !PLAIN_SETTING.test(it));
  const isUnclear = Boolean(isSteered) || found.isUnclear || !words.every(isKnown);
  notePreviewable(call, { ...found, kind: "git", isUnclear });
}

type Reading = (Drop & { isUnclear: boolean }) | undefined;

const READERS = new Map<string | undefined, (words: string[]) => Reading>([
  ["reset", readReset],
  ["branch", readBranch],
]);

function readPush(words: string[], { remote, isForced }: Pushing): Reading {
  const args = parseArguments(words, PUSH);
  if (!isForced && !args.has("-f", "--force-with-lease", "-d", "--mirror", "--prune"))
    return undefined;
  const options = args.options
    .filter(({ name }) => name === "--force-with-lease" || CHOOSING.split(/[ |]/).includes(name))
    .map(({ name, value }) => (value === undefined ? name : `${name}=${value}`));
  const isUnclear = args.strangers.length > 0;
  return { verb: "push", remote, words: [...options, "--", ...args.operands], isUnclear };
}

/** With paths, or with no commit, a reset moves no branch. */
function readReset(words: string[]): Reading {
  const args = parseArguments(words, RESET);
  const [to, ...paths] = args.operands;
  const hasPaths = (paths.length > 0 && isKnown(to ?? "")) || words.slice(0, -1).includes("--");
  if (to === undefined || /^(HEAD|@)$/.test(to) || hasPaths || args.has("-p", "--patch"))
    return undefined;
  return {
    verb: "reset",
    to,
    isHard: args.has("--hard", "--merge", "--keep"),
    isUnclear: args.strangers.length > 0,
  };
}

function readBranch(words: string[]): Reading {
  const args = parseArguments(words, BRANCH);
  if (!args.has("-D", "-f") || args.has("-m", "-M", "-c", "-C", "--move", "--copy"))
    return undefined;
  const refs = args.operands.map((it) => `refs/${args.has("-r") ? "remotes" : "heads"}/${it}`);
  const isUnclear = args.strangers.length > 0 || refs.some((it) => /@\{|\/-$/.test(it));
  return args.has("-D", "-d")
    ? { verb: "branch", refs, isUnclear }
    : { verb: "branch", refs: refs.slice(0, 1), to: args.operands[1] ?? "HEAD", isUnclear };
}
