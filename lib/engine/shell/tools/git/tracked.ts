// The tracked files that a stash takes back, and those that a checkout, merge or the like updates.
import type { Rewrite } from "../../effects";
import { locate } from "../../files/locate";
import { freshNode, record } from "../../files/record";
import { isKnown } from "../../holes";
import { parseArguments } from "../../options";
import { below } from "../../paths";
import { noteRewrites } from "../spellings";
import type { Repository } from "./repository";
import { topOf } from "./worktree";

const UPDATES = /^(checkout|switch|merge|rebase|pull|cherry-pick|revert|stash)$/;
const OPTIONS = {
  flags: "--abort --quit --continue --skip",
  values:
    "-m|--message -s|--strategy -X|--strategy-option -x|--exec --onto --depth " +
    "-b|-B|-c|-C|--create|--force-create --mainline",
};
const CHANGES: Record<string, Rewrite["change"]> = { A: "create", D: "delete" };
const NAMES_ONLY = ["--name-status", "-z", "--no-renames", "--no-relative", "--ignore-submodules"];

/** Call it before the switch of branch that the same call makes is noted. */
export async function followTracked(
  repository: Repository,
  name: string,
  words: string[],
): Promise<void> {
  if (!UPDATES.test(name)) return;
  const args = parseArguments(words, OPTIONS);
  const { operands } = args;
  if (args.has("--abort", "--quit", "--continue", "--skip")) return;
  const isPush = name === "stash" && !/^(pop|apply|branch|drop|clear)$/.test(words[0] ?? "");
  if (isPush) {
    const paths = words[0] === "save" ? [] : operands.slice(words[0] === "push" ? 1 : 0);
    return takeBack(repository, paths);
  }
  const { switches } = await repository.state();
  // A merge after a checkout starts from the new branch.
  const head = switches.at(-1) ?? "HEAD";
  const named = [...operands, ...args.all("--onto")].map((it) => (it === "-" ? "@{-1}" : it));
  for (const range of await rangesOf(repository, name, named, head))
    noteRewrites(repository.call, await listDiff(repository, range));
}

/** What `git diff` is given to show the call's changes. */
async function rangesOf(
  repository: Repository,
  name: string,
  named: string[],
  head: string,
): Promise<string[]> {
  const [first, ...rest] = named;
  const upstream = `${head}@{upstream}`;
  const merging = (commits: string[]): string[] =>
    (commits.length > 0 ? commits : [upstream]).map((it) => `${head}...${it}`);
  switch (name) {
    case "checkout":
    case "switch":
      return first === undefined || rest.length > 0
        ? []
        : [`${head}..${await branchOf(repository, first)}`];
    case "pull":
      // As far as it has been fetched. What else the remote has cannot be known beforehand.
      return merging(rest.map((it) => `${first}/${it.replace(/^\+|:.*/g, "")}`));
    case "cherry-pick":
      return named.map((it) => (it.includes("..") ? it : `${it}^..${it}`));
    case "revert":
      return named.map((it) =>
        it.includes("..") ? it.split("..").reverse().join("..") : `${it}..${it}^`,
      );
    case "stash": {
      if (first === "drop" || first === "clear") return [];
      const given = rest[first === "branch" ? 1 : 0] ?? "0";
      const stash = /^\d+$/.test(given) ? `stash@{${given}}` : given;
      return [`${stash}^..${stash}`];
    }
    default:
      // `git rebase main topic` first checks out `topic`.
      return [...merging(named), ...(name === "rebase" ? rest.map((it) => `${head}..${it}`) : [])];
  }
}

/** Git takes a name that no local branch has for that of a remote's branch. */
async function branchOf(repository: Repository, name: string): Promise<string> {
  const patterns = [`refs/heads/${name}`, `refs/remotes/*/${name}`];
  const found = await repository.ask(
    "for-each-ref",
    "--count=1",
    "--format=%(refname)",
    ...patterns,
  );
  return found?.trim() || name;
}

async function listDiff(repository: Repository, range: string): Promise<Rewrite[]> {
  const top = await topOf(repository.call);
  const output = await repository.ask("diff", ...NAMES_ONLY, "--end-of-options", range, "--");
  return [...(output ?? "").matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status = "", name = ""]) => {
    return { change: CHANGES[status] ?? "overwrite", path: below(top, name) };
  });
}

/** A stash puts every changed file back as it was committed. */
async function takeBack(repository: Repository, pathspecs: string[]): Promise<void> {
  const { call } = repository;
  const top = await topOf(call);
  // To compare files, git would run the repository's filters, which can be any programs.
  const keys = await repository.ask("config", "--list", "--name-only");
  if (keys === undefined) return;
  const filters = keys.match(/^filter\..+\.(clean|process|required)$/gm) ?? [];
  if (filters.some((key) => key.includes("="))) return;
  const output = await repository.ask(
    ...filters.flatMap((key) => ["-c", `${key}=`]),
    ...["status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules", "--"],
    ...(pathspecs.every(isKnown) ? pathspecs : []),
  );
  for (const [, status = "", name = ""] of (output ?? "").matchAll(/(..) ([^\0]+)\0/g)) {
    const path = below(top, name);
    const node = (await locate(call, path, false))?.node;
    if (node) record(call, status.includes("A") ? "delete" : "overwrite", node);
    else record(call, "create", freshNode(path, "file"));
  }
}
