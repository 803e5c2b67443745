// An agent's everyday work in its own git checkout needs no permission from Belay. Every restriction
// still holds there.
import {
  type Effect,
  type EffectOf,
  type Invocation,
  isSecretPath,
  isWithin,
  lineage,
  nameOf,
  ofKind,
} from "@/lib/engine/shell";
import type { Reason } from "./assessment";

export interface Workspace {
  /** The top of the checkout, by its real path. */
  root: string;
  /** Where temporary files and the agent's own notes go. */
  scratch: string[];
  /** Whether a command can be fenced, or `is` being judged by what it did in that fence. */
  fence: "cannot" | "can" | "is";
}

/** What these hold is run or obeyed later, outside any fence. */
const TAKES_EFFECT_LATER =
  /\/(\.git\/((modules|worktrees)\/.+\/)?(hooks|config[^/]*|commondir|gitdir)|\.(husky|githooks|claude|codex|gemini|cursor|opencode|vscode|idea)|\.mcp\.json|opencode\.jsonc?|\.envrc|(AGENTS|CLAUDE|GEMINI)(\.\w+)?\.md|\.git$)(\/|$)/;
const IN_REPOSITORY = /\/\.git(\/|$)/;
const IN_HISTORY = /\/\.git\/objects\//;
const EMPTIES = /^(truncate|shred|fallocate|dd)$/;
/** If Belay cannot tell which files one of these gets, it may be deleting. */
const DESTROYS = /^(rm|rmdir|unlink|shred|truncate|dd|mv|find|xargs|rsync|git|chmod|chown|chgrp)$/;
const LOCAL_GIT = /^(branch|branch or index|tag|commit|files|the working tree)$/;

const PASSES: Reason = { code: "in_workspace", message: "It stays in the agent's workspace." };
const FENCED: Reason = {
  code: "needs_fence",
  message: "It may run in a fence that keeps it to the agent's workspace.",
};

/** Of the `open` effects, which no statement permits: a reason to pass them all, if there is one. */
export function passInWorkspace(
  open: Effect[],
  all: Effect[],
  workspace: Workspace,
): Reason | undefined {
  if (all.some(leavesWorkspace)) return undefined;
  const isMoving = ofKind(all, "change").some(({ change }) => change === "move");
  let needsFence = false;
  for (const effect of open) {
    const way = findWay(effect, workspace, isMoving);
    if (!way) return undefined;
    needsFence ||= way === "fenced";
  }
  if (!needsFence || workspace.fence === "is") return PASSES;
  if (workspace.fence === "can") return FENCED;
  return open.every(({ kind }) => kind === "change" || kind === "sweep") ? PASSES : undefined;
}

function leavesWorkspace(effect: Effect): boolean {
  const { kind } = effect;
  return kind === "network" || kind === "privilege" || (kind === "act" && !isLocalGit(effect));
}

/** `fenced` is needed for what Belay cannot read. For an overwrite it is better, as it keeps a copy. */
function findWay(
  effect: Effect,
  { root, scratch, fence }: Workspace,
  isMoving: boolean,
): "plain" | "fenced" | undefined {
  if (effect.kind === "unknown") return fence !== "is" && isProgram(effect) ? "fenced" : undefined;
  // git runs the repository's hooks, which the agent may have written.
  if (effect.kind === "act") return "fenced";
  if (effect.kind === "sweep") return effect.change === "permissions" ? undefined : "plain";
  if (effect.kind !== "change" && effect.kind !== "aim") return undefined;

  const { path, change, by } = effect;
  const home = isWithin(path, root) ? root : scratch.find((it) => isWithin(path, it));
  if (home === undefined || path === home || TAKES_EFFECT_LATER.test(path.slice(home.length)))
    return undefined;
  // Builds delete their own files all the time, but only a person may give up the history.
  if (fence === "is") return change === "delete" && IN_HISTORY.test(path) ? undefined : "plain";
  // Moving a file to a temporary folder is a slow way of deleting it.
  if (change === "delete" || empties(effect) || (isMoving && home !== root)) return undefined;
  if (IN_REPOSITORY.test(path) || (change !== "create" && isSecretPath(path))) return undefined;
  // What it does not find now may be there when it runs.
  if (effect.kind === "aim")
    return by?.args.some((it) => it.startsWith("--del")) ? undefined : "fenced";
  const isRedirect = change === "create" && !by;
  return change === "overwrite" || isRedirect ? "fenced" : "plain";
}

function empties(effect: EffectOf<"change" | "aim">): boolean {
  const { by } = effect;
  return (
    "empties" in effect || (!!by && (EMPTIES.test(by.program) || by.args.includes("/dev/null")))
  );
}

function isProgram({ by, unseen, isHidden }: EffectOf<"unknown">): boolean {
  const mayHarm = (call: Invocation): boolean => !!call.elsewhere || !!call.hidesHarm;
  return (
    !unseen && !isHidden && !lineage(by).some(mayHarm) && !DESTROYS.test(nameOf(by?.program ?? ""))
  );
}

/** Such as a commit or a new branch: nothing is lost by it, and nothing leaves the machine. */
export function isLocalGit({ by, harm, verb, resource }: EffectOf<"act">): boolean {
  const isMild = !harm && !verb.startsWith("Deletes");
  return by?.program === "git" && !by.elsewhere && isMild && LOCAL_GIT.test(resource);
}
