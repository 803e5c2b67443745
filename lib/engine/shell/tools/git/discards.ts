import type { Call } from "../../context";
import { find } from "../../files/locate";
import type { Arguments } from "../../options";
import { isOn } from "../choices";
import { acts, type Spec } from "../spec";
import { CLEAN_OPTIONS } from "./untracked";
import { discard, topOf, touch } from "./worktree";

export const DISCARDS = acts("Discards", "uncommitted work", "data-loss");
export const DRY: Spec = {
  switches: "-n|--dry-run",
  refine: (args) => (isDry(args) ? { act: null } : {}),
};

/** Commands that can lose work that was never committed. */
export const GIT_DISCARDS: Record<string, Spec> = {
  reset: {
    ...acts("Resets the", "branch or index"),
    when: { "--hard --merge": { ...DISCARDS, names: [] } },
    also: (call, args) => (args.has("--hard") ? discardAll(call) : touch(call, "")),
  },
  clean: {
    ...acts("Deletes", "untracked files", "data-loss"),
    ...DRY,
    ...CLEAN_OPTIONS,
  },
  rm: {
    ...acts("Removes", "tracked files"),
    ...DRY,
    flags: "-r -f|--force -q|--quiet --cached --ignore-unmatch",
    also: async (call, args) =>
      isDry(args) || args.has("--cached") ? undefined : discard(call, "delete", args.operands),
  },
  restore: {
    ...DISCARDS,
    flags: "-S|--staged -W|--worktree -q|--quiet --ours --theirs",
    values: "-s|--source",
    refine: (args) => (isIndexOnly(args) ? acts("Unstages", "files") : {}),
    also: async (call, args) =>
      isIndexOnly(args) ? undefined : discard(call, "overwrite", args.operands),
  },
  "checkout|switch": {
    flags:
      "-q|--quiet -d|--detach -t|--track --no-track --ours --theirs -f|--force|--discard-changes",
    values: "-b|-c|--create -B|-C|--force-create --orphan",
    refine: async (args, _, call) => {
      if (args.has("-f") || (await pathsOf(call, args)).length > 0) return DISCARDS;
      return {
        ...acts(
          args.has("-b", "-B", "--orphan") ? "Creates and switches to" : "Switches to",
          "branch",
        ),
        names: [...args.all("-b"), ...args.all("-B"), ...args.operands].slice(0, 1),
      };
    },
    also: async (call, args) => {
      const paths = await pathsOf(call, args);
      if (paths.length > 0) return discard(call, "overwrite", paths);
      return args.has("-f") ? discardAll(call) : touch(call, "");
    },
  },
};

function isIndexOnly(args: Arguments): boolean {
  return args.has("-S") && !args.has("-W");
}

/** The first operand of `checkout` is a branch, unless it follows `--` or looks like a path. */
async function pathsOf(call: Call, { operands }: Arguments): Promise<string[]> {
  const dashes = call.args.indexOf("--");
  if (dashes !== -1) return call.args.slice(dashes + 1);
  const [first, ...rest] = operands;
  if (first === undefined || call.args.includes("switch")) return [];
  const isPath = /^:|[*?[]/.test(first) || (await find(call, first, false))?.node;
  return isPath ? operands : rest;
}

async function discardAll(call: Call): Promise<undefined> {
  return discard(call, "overwrite", [await topOf(call)]);
}

function isDry(args: Arguments): boolean {
  return isOn(args, "-n") && args.strangers.length === 0;
}
