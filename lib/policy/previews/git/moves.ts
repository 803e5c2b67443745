// Which refs a call of git would move or delete, from where and to where.
import type { Previewable } from "@/lib/engine/shell";
import { CannotList, type Git } from "./repository";

type Call<Verb> = Extract<Previewable<"git">, { verb: Verb }>;

export interface Move {
  /** As people say it: "origin/main". */
  name: string;
  /** The ref here that goes with it, and so holds nothing afterwards. */
  ref: string;
  /** What it points to now. For a remote's ref, that commit may not be here. */
  from: string;
  /** What counts as kept: where it goes, or for a deletion the main line. */
  base?: string;
  isDeleted: boolean;
}

export interface Moves {
  moves: Move[];
  notes: string[];
}

/** One line of `git push --porcelain`: a flag, source and destination, and a summary. */
const PUSHED = /^([ +\-*!=])\t[^\t]*:([^\t:]+)\t(.*)$/gm;

/** Undefined if the call turns out to be about files. */
export function findMoves(call: Previewable<"git">, git: Git): Promise<Moves | undefined> {
  if (call.verb === "push") return tryPush(call, git);
  return call.verb === "reset" ? readReset(call, git) : readBranches(call, git);
}

/** A dry run asks the remote where its refs are, and git itself says which the push would move. */
async function tryPush({ remote, words }: Call<"push">, git: Git): Promise<Moves> {
  if (!remote) throw new CannotList("Belay asks only a remote that the repository's settings name");
  await git.requireNoOwnPrograms();
  const [url = "", other] = await git.lines(["remote", "get-url", "--push", "--all", "--", remote]);
  if (other) throw new CannotList(`${remote} has several addresses`);
  const { output, error } = await git.askRemote([
    "push",
    "--dry-run",
    "--porcelain",
    "--no-verify",
    ...words,
  ]);
  const pushed = [...output.matchAll(PUSHED)];
  // git also fails where it would refuse one ref and push the others.
  const isRefusal = output.endsWith("Done\n") && pushed.some(([, flag]) => flag === "!");
  if (error && !isRefusal) throw new CannotList(error);

  const [fetchUrl] = await git.lines(["remote", "get-url", "--", remote]);
  const deletes = pushed.some(([, flag]) => flag === "-");
  const tips = deletes ? await listRemote(git, url === fetchUrl ? remote : url) : undefined;
  const found: Moves = { moves: [], notes: [] };
  for (const [, flag, destination = "", summary = ""] of pushed) {
    const branch = /^refs\/heads\/(.*)/.exec(destination)?.[1];
    const name = branch
      ? `${remote}/${branch}`
      : `${destination.replace(/^refs\/tags\//, "tag ")} on ${remote}`;
    const ref = branch ? `refs/remotes/${remote}/${branch}` : "";
    const tip = tips?.get(destination);
    if (flag === "!")
      found.notes.push(`git would refuse to push ${name}: ${/\((.*)\)/.exec(summary)?.[1]}.`);
    if (flag === "+") {
      const [from = "", base] = summary.split(/\.\.\.| /);
      found.moves.push({ name, ref, from, base, isDeleted: false });
    } else if (flag === "-" && tip) {
      const base = tips && (await findMainLine(git, remote, tips, destination));
      found.moves.push({ name, ref, from: tip, base, isDeleted: true });
    }
  }
  return found;
}

/** The remote's default branch, or as much of it as was fetched, unless that is what is `deleted`. */
async function findMainLine(
  git: Git,
  remote: string,
  tips: Map<string, string>,
  deleted: string,
): Promise<string | undefined> {
  const [branch, tip] = [tips.get("ref: HEAD"), tips.get("HEAD")];
  if (!branch || !tip || branch === deleted) return undefined;
  return (await git.commit(tip)) ?? git.commit(`refs/remotes/${remote}/${shortName(branch)}`);
}

/** Each ref's id by its name. Under "ref: HEAD" is the name of the default branch. */
async function listRemote(git: Git, remote: string): Promise<Map<string, string>> {
  const { output, error } = await git.askRemote(["ls-remote", "--symref", "--", remote]);
  if (error) throw new CannotList(error);
  const lines = [...output.matchAll(/^(ref: )?(\S+)\t(\S+)$/gm)];
  return new Map(lines.map(([, mark = "", value = "", name]) => [mark + name, value]));
}

async function readReset({ to, isHard }: Call<"reset">, git: Git): Promise<Moves | undefined> {
  const [from, base] = await Promise.all([git.commit("HEAD"), git.commit(to)]);
  if (!base && !isHard) return undefined;
  if (!from || !base) throw new CannotList(`${from ? to : "HEAD"} is no commit here`);
  const [ref = "HEAD"] = await git.lines(["rev-parse", "--symbolic-full-name", "HEAD"]);
  const notes = isHard ? [] : ["The files keep the changes that those commits made."];
  return { moves: [{ name: shortName(ref), ref, from, base, isDeleted: false }], notes };
}

async function readBranches({ refs, to }: Call<"branch">, git: Git): Promise<Moves> {
  const base = await git.commit(to ?? "HEAD");
  if (to !== undefined && !base) throw new CannotList(`${to} is no commit here`);
  const [current] = await git.lines(["branch", "--show-current"]);
  const found: Moves = { moves: [], notes: [] };
  for (const ref of refs) {
    const [name, from] = [shortName(ref), await git.commit(ref)];
    if (ref === `refs/heads/${current}`)
      found.notes.push(`git refuses while ${name} is checked out.`);
    if (!from) found.notes.push(`There is no branch ${name} now.`);
    else {
      const isKept = ref !== `refs/heads/${current}` || to !== undefined;
      found.moves.push({
        name,
        ref,
        from,
        base: isKept ? base : undefined,
        isDeleted: to === undefined,
      });
    }
  }
  return found;
}

export function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, "").replace(/^refs\/tags\//, "tag ");
}
