import type { Call } from "../../context";
import { HOLE, isKnown } from "../../holes";
import type { Arguments } from "../../options";
import { below } from "../../paths";
import { isSwitchSure, stateOf, type RepositoryState } from "./state";
import { topOf } from "./worktree";

const MIN_SECONDS = 0.5;
const MAX_SECONDS = 5;
const MAX_OUTPUT_BYTES = 32_000_000;
/** A repository's own settings could otherwise make a mere look start a program or a fetch. */
const LOOK_ONLY = {
  options: ["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false"],
  env: { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", LC_ALL: "C", LANGUAGE: "C" },
};
/** With one of these set by the command, git sees other settings or files than Belay's look does. */
const STEERS_GIT =
  /^(HOME|XDG_CONFIG_HOME|GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|CONFIG\w*|\w+_PATHSPECS))$/;

export type Settings = (key: string) => string[];

/** The repository that one call of git works in, as the real git describes it. */
export class Repository {
  /** `globals` are git's own options, which come before the subcommand. */
  constructor(
    readonly call: Call,
    readonly globals?: Arguments,
  ) {}

  /** The output of a git command that cannot write, or undefined if there is no sure answer. */
  async ask(...words: string[]): Promise<string | undefined> {
    const { call, globals } = this;
    const { scope, trace, disk } = call;
    const chosen = globals?.all("--git-dir").map((folder) => `--git-dir=${folder}`) ?? [];
    const argv = ["git", ...LOOK_ONLY.options, "-C", scope.cwd, ...chosen, ...words];
    const isSteered = Object.keys(scope.ownEnvironment()).some((name) => STEERS_GIT.test(name));
    if (isSteered || globals?.has("--work-tree") || !argv.every(isKnown)) return undefined;
    if (disk.overlay.touches(below(await topOf(call), ".git"))) return undefined;

    if (!trace.budget.spend("listings")) return undefined;
    const { output, error } = await disk.facts.list({
      argv,
      cwd: "/",
      env: LOOK_ONLY.env,
      input: "",
      timeoutMs:
        Math.min(MAX_SECONDS, Math.max(trace.budget.left("seconds") / 2, MIN_SECONDS)) * 1000,
      maxBytes: MAX_OUTPUT_BYTES,
    });
    return error ? undefined : output;
  }

  async state(): Promise<RepositoryState> {
    return stateOf(this.call, await topOf(this.call));
  }

  /** Every setting, later ones winning. They may hold credentials, so none is ever shown. */
  async entries(): Promise<[key: string, value: string][] | undefined> {
    const { settings, hasUnknownSettings } = await this.state();
    const given = (this.globals?.all("-c") ?? []).map((it) => splitSetting(it, "="));
    const output = await this.ask("config", "--list", "-z");
    const added = [...settings, ...given];
    const isBlind = added.some(([key]) => !isKnown(key) || /^include/i.test(key));
    if (output === undefined || hasUnknownSettings || isBlind) return undefined;
    const saved = output.split("\0").map((it) => splitSetting(it, "\n"));
    return [...saved, ...added].map(([key, value]) => [canonical(key), value]);
  }

  /** The branch that is checked out by now, and others that it may be if a switch failed. */
  async branch(): Promise<{ name: string; others: string[] }> {
    const { switches } = await this.state();
    const last = switches.at(-1);
    if (last !== undefined && isSwitchSure(this.call, await topOf(this.call)))
      return { name: last, others: [] };
    const today = await this.branchToday();
    return { name: last ?? today, others: [today, ...switches].slice(0, -1) };
  }

  async branchToday(): Promise<string> {
    // `gh pr checkout` and its like switch branches out of Belay's sight.
    const isSwitched = this.call.trace.invocations.some(
      ({ program, args }) => /^(gh|glab|hub|gt)$/.test(program) && args.includes("checkout"),
    );
    const head = isSwitched ? undefined : await this.ask("symbolic-ref", "--quiet", "HEAD");
    return head?.trim().replace(/^refs\/heads\//, "") || HOLE;
  }

  /** The local branches, with a hole if there may be more. */
  async branches(): Promise<string[]> {
    const { switches, hasNewBranches } = await this.state();
    const output = await this.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads");
    const listed = output?.split("\n").filter(Boolean) ?? [];
    return [...listed, ...switches, ...(listed.length === 0 || hasNewBranches ? [HOLE] : [])];
  }

  /** An approval holds only while the same branch is checked out. */
  async bindBranch(): Promise<void> {
    const branch = await this.branchToday();
    if (isKnown(branch)) this.call.trace.inputs.set(`git branch ${branch}`, "");
  }
}

export function settingsOf(entries: [string, string][]): Settings {
  return (wanted) => entries.flatMap(([key, value]) => (key === canonical(wanted) ? value : []));
}

function splitSetting(text: string, mark: string): [string, string] {
  const at = text.indexOf(mark);
  return at === -1 ? [text, "true"] : [text.slice(0, at), text.slice(at + 1)];
}

/** Case counts only in the middle part of a key, which names a branch or a remote. */
function canonical(key: string): string {
  return key.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase());
}
