import { print, unknown, type Call, type Status } from "../../context";
import { find } from "../../files/locate";
import { read } from "../../files/read";
import { HOLE } from "../../holes";
import { parseArguments, type Arguments } from "../../options";
import { fixed } from "../../streams";
import { narrowSweeps } from "../discarded";
import { runSpec, type Family, type Spec } from "../spec";
import { COMMANDS, PLAIN_SETTING } from "./commands";
import { followAlias } from "./aliases";
import { noteDrop } from "./drops";
import { spellPush } from "./push";
import { Repository } from "./repository";
import { noteChanges } from "./switches";
import { followTracked } from "./tracked";
import { deleteUntracked } from "./untracked";
import { touch } from "./worktree";

/** What these do depends on the branch that is checked out. */
const ON_BRANCH = /^(push|pull|commit|merge|rebase|reset|revert|cherry-pick|am)$/;
const NAMES_BRANCH = /^(branch --show-current|(rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/;
const SUBCOMMANDS: Spec = { commands: COMMANDS };
const DESCRIBED = new Set(Object.keys(COMMANDS).flatMap((names) => names.split("|")));

export const GIT: Family = {
  git: {
    flags:
      "-P|--no-pager --no-optional-locks --literal-pathspecs --no-replace-objects -v|--version",
    values: "-C -c --git-dir --work-tree",
    ordered: true,
    also: git,
  },
};

async function git(from: Call, args: Arguments): Promise<Status | undefined> {
  const call = { ...from, scope: from.scope.fork() };
  for (const folder of [...args.all("-C"), ...args.all("--work-tree")].filter(Boolean)) {
    call.scope.cwd = (await find(call, folder, true))?.path ?? HOLE;
  }
  for (const setting of args.all("-c").filter((it) => !PLAIN_SETTING.test(it))) {
    unknown(call, `The setting ${setting.replace(/=.*/s, "")} can change what git runs.`);
  }
  await read(call, [".", ...args.all("--git-dir")], "name");
  const before = call.trace.effects.length;
  const repository = new Repository(call, args);
  const status = await runSpec(SUBCOMMANDS, call, args.operands);
  const hasActed = call.trace.effects.slice(before).some(({ kind }) => kind === "act");
  const [name, ...rest] = args.operands;
  // Commands that Belay does not follow can push too, as `git subtree push` and `git lfs push` do.
  if (name === "push" || (call.by?.isOpaque && rest.includes("push")))
    for (const effect of call.trace.effects.slice(before)) effect.reachesOut = true;
  if (NAMES_BRANCH.test(args.operands.join(" "))) {
    const { name: branch, others } = await repository.branch();
    print(from, fixed(others.length === 0 ? `${branch}\n` : HOLE));
  }
  // An earlier step may have made a repository, and another user's git may refuse this one.
  const isAsToday = !call.trace.mayFindOtherFiles && !call.elevated;
  if (isAsToday && args.operands.join(" ") === "rev-parse --show-toplevel")
    print(from, fixed((await repository.ask(...args.operands)) ?? HOLE));
  if (name !== undefined && !DESCRIBED.has(name)) await followAlias(repository, from, args);
  if (name === "subtree" && rest.includes("push")) await spellPush(repository, subtreeTarget(rest));
  if (name !== undefined && hasActed) {
    if (name === "clean" || name === "stash") await deleteUntracked(repository, name, rest, before);
    narrowSweeps(repository, args.operands, before);
    await followTracked(repository, name, rest);
    const pushing = name === "push" ? await spellPush(repository, rest) : undefined;
    noteDrop(repository, args.operands, pushing);
    if (ON_BRANCH.test(name)) await repository.bindBranch();
  }
  if (name !== undefined && call.trace.effects.length > before)
    await noteChanges(repository, name, rest);
  if (hasActed && args.operands[0] !== "clone") await touch(call, ".git");
  return status;
}

/** `git subtree push` ends in a remote and the branch to write there. */
function subtreeTarget(words: string[]): string[] {
  const [remote = HOLE, branch = HOLE] = parseArguments(words, {
    values: "-P|--prefix",
  }).operands.slice(1);
  return [remote, `HEAD:${branch.replace(/^.*:/s, "")}`];
}
