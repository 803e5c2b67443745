import type { Call } from "../../context";
import type { Harm } from "../../effects";
import { makeFolder } from "../../files/change";
import { find } from "../../files/locate";
import { destinations, move } from "../../files/transfer";
import { HOLE } from "../../holes";
import type { Arguments } from "../../options";
import { nameOf } from "../../paths";
import { dryRun, isOn } from "../choices";
import { acts, cannotFollow, OPAQUE, REPORTS, type Spec } from "../spec";
import { APPLY } from "./apply";
import { DISCARDS, DRY, GIT_DISCARDS } from "./discards";
import { GIT_READS, SHOWS } from "./reads";
import { discard, touch } from "./worktree";

/** Any other setting may name a program for git to run. */
export const PLAIN_SETTING =
  /^((color|advice|user|log|column)\.[\w.]+|core\.(quotepath|abbrev)|safe\.directory|pull\.(rebase|ff))(=|$)|^core\.pager=(cat)?$/i;
const RUNS_PROGRAM = {
  "--upload-pack --receive-pack --exec --template --config": "opaque",
} as const;

function changes(verb: string, resource: string, harm?: Harm, more: Spec = {}): Spec {
  return { ...acts(verb, resource, harm), ...more };
}

function updatesFiles(verb: string, more: Spec = {}): Spec {
  return changes(verb, "the working tree", undefined, {
    names: [],
    also: (call) => touch(call, ""),
    ...more,
  });
}

async function makeFirst(call: Call, { operands: [folder] }: Arguments): Promise<undefined> {
  const isNew = folder !== undefined && !(await find(call, folder, true))?.node;
  if (isNew) await makeFolder(call, folder, true);
}

function refs(resource: string, lists: string, deletes: Record<string, Spec>): Spec {
  return {
    flags: "-v|--verbose -q|--quiet -i|--ignore-case --no-color -r|--remotes -a|--all --no-track",
    joined: "--color --column --abbrev -n",
    values: "--sort --format",
    sets: { verb: "Creates", resource },
    when: {
      [`-l|--list --contains --no-contains --merged --no-merged --points-at ${lists}`]: {
        sets: undefined,
      },
      ...deletes,
    },
  };
}

export const COMMANDS: Record<string, Spec> = {
  ...GIT_READS,
  ...GIT_DISCARDS,
  branch: refs("branch", "--show-current", {
    "-m|--move -c|--copy -u|--set-upstream-to --unset-upstream -t|--track": acts(
      "Changes",
      "branch",
    ),
    // It refuses a branch whose commits are nowhere else.
    "-d|--delete": acts("Deletes merged", "branch"),
    "-D -M -C -f|--force": acts("Deletes or replaces", "branch", "data-loss"),
  }),
  tag: {
    ...refs("tag", "", {
      "-s|--sign --annotate": acts("Creates", "tag"),
      "-d|--delete -f|--force": acts("Deletes or replaces", "tag", "data-loss"),
    }),
    values: "--sort --format -m|--message",
  },
  remote: {
    switches: "-v|--verbose",
    commands: {
      "get-url": REPORTS,
      show: { network: true },
      "add|rename|set-url|set-head|update|prune|remove|rm": acts("Changes", "remote"),
    },
  },
  config: {
    flags:
      "--global --system --local --show-origin --show-scope --name-only --bool --int -l|--list",
    when: {
      "--get --get-all --get-regexp": {},
      "--add --unset --unset-all --replace-all": acts("Changes", "git setting"),
    },
    refine: (args) => {
      const [key = "", ...rest] = args.operands.filter(
        (it, at) => at > 0 || !/^(get|list|set)$/.test(it),
      );
      if (/^(edit|unset|re\w+-section)$/.test(key)) return OPAQUE;
      if (rest.length === 0 || args.has("--get", "--get-all", "--get-regexp"))
        return /header|token|pass/i.test(key) ? { secret: key } : {};
      return {
        ...acts("Changes", "git setting"),
        names: [key],
        opaque: !PLAIN_SETTING.test(`${key}=${rest[0]}`),
      };
    },
  },
  reflog: {
    commands: { "expire|delete|drop": acts("Deletes", "reflog entries", "data-loss"), "*": SHOWS },
  },
  stash: {
    ...updatesFiles("Stashes changes to"),
    values: "-m|--message",
    commands: {
      // After an option, these words are paths to stash.
      "list|show": {
        ...SHOWS,
        also: async (call) =>
          call.args[call.args.indexOf("stash") + 1]?.startsWith("-")
            ? cannotFollow(call)
            : undefined,
      },
      "push|save|pop|apply|branch": updatesFiles("Changes"),
      "drop|clear": acts("Deletes", "stashed work", "data-loss"),
    },
    refine: (args, { act }) =>
      act && args.has("-a", "--all", "-u", "--include-untracked") ? OPAQUE : {},
  },
  worktree: {
    commands: {
      list: REPORTS,
      add: { ...acts("Changes", "worktree"), values: "-b|-B --reason", also: makeFirst },
      "prune|lock|unlock": acts("Changes", "worktree"),
      remove: { ...DISCARDS, also: (call, { operands }) => discard(call, "delete", operands) },
    },
  },
  submodule: {
    commands: {
      "status|summary": REPORTS,
      "update|init|sync|add": updatesFiles("Updates the submodules of", {
        when: { "-f|--force": DISCARDS },
      }),
    },
  },
  add: changes("Stages", "files", undefined, DRY),
  commit: changes("Makes a", "commit", undefined, { names: [] }),
  init: changes("Creates a", "repository", undefined, {
    values: "-b|--initial-branch",
    also: makeFirst,
  }),
  fetch: changes("Fetches from", "remote", undefined, {
    network: true,
    roles: RUNS_PROGRAM,
    switches: "--dry-run --all -p|--prune",
    refine: dryRun("--dry-run"),
  }),
  pull: updatesFiles("Pulls into", { network: true, roles: RUNS_PROGRAM }),
  "merge|cherry-pick|revert|am": updatesFiles("Changes"),
  apply: APPLY,
  mv: updatesFiles("Changes", {
    flags: "-f|--force -k -v|--verbose -n|--dry-run",
    also: async (call, args) => {
      const [sources, target = HOLE] = [args.operands.slice(0, -1), args.operands.at(-1)];
      if (args.has("-n")) return undefined;
      for (const [from, to] of await destinations(call, sources, target, "either"))
        await move(call, from, to, args.has("-f") ? "always" : "never");
      return undefined;
    },
  }),
  rebase: updatesFiles("Rebases", { roles: { "-x|--exec": "opaque" } }),
  clone: changes("Clones", "repository", undefined, {
    network: true,
    values: "-b|--branch --depth -o|--origin --filter -j|--jobs",
    roles: { ...RUNS_PROGRAM, "-u -c --separate-git-dir": "opaque" },
    also: async (call, { operands: [source = HOLE, folder] }) => {
      await makeFolder(call, folder ?? nameOf(source).replace(/\.git$/, ""), true);
      return undefined;
    },
  }),
  push: changes("Pushes to", "remote", undefined, {
    network: true,
    switches: "-n|--dry-run -u|--set-upstream --tags --all",
    values: "-o|--push-option",
    roles: RUNS_PROGRAM,
    when: {
      "-f|--force --force-with-lease -d|--delete --mirror --prune": acts(
        "Overwrites history on",
        "remote",
        "data-loss",
      ),
    },
    refine: (args) => {
      if (isOn(args, "-n") && args.strangers.length === 0) return { act: null };
      return args.operands.some((it) => /^[+:]/.test(it))
        ? acts("Overwrites history on", "remote", "data-loss")
        : {};
    },
  }),
  gc: changes("Packs the", "repository", undefined, {
    when: { "--prune": acts("Deletes", "unreachable commits", "data-loss") },
  }),
  "prune|filter-branch|filter-repo|update-ref": acts("Rewrites or deletes", "history", "data-loss"),
};
