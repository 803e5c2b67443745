// Which branches a push writes, by the rules in git's own manual for `push` and `push.default`.
import type { Call } from "../../context";
import { deedsOfAction } from "../../effects";
import { HOLE, isKnown } from "../../holes";
import { parseArguments, type Arguments } from "../../options";
import { actsAt, type Destination, nameOrNull } from "../../places";
import { spell } from "../spellings";
import { settingsOf, type Repository, type Settings } from "./repository";

const PUSH = {
  flags: "--all|--branches --mirror --tags --prune -d|--delete -f|--force",
  values: "-o|--push-option --repo --recurse-submodules --receive-pack|--exec",
};
const HEADS = /^(refs\/)?heads\//;

interface Push {
  args: Arguments;
  /** The branch that is checked out. */
  current: string;
  /** Undefined if they cannot be read. */
  settings?: Settings;
  branches(): Promise<string[]>;
}

export interface Pushing {
  /** Missing unless it is one that the repository's settings name. */
  remote?: string;
  /** A refspec forces or deletes, which may be one from the settings. */
  isForced: boolean;
}

interface Write {
  branch: string;
  how?: "--force" | "--delete";
}

/**
 * Says where the push acts, and spells out each branch that it writes, as `git push REMOTE BRANCH`,
 * for bans to meet.
 */
export async function spellPush(repository: Repository, words: string[]): Promise<Pushing> {
  const { call } = repository;
  const args = parseArguments(words, PUSH);
  const entries = await repository.entries();
  const settings = entries && settingsOf(entries);
  const { name, others } = await repository.branch();
  const options = args.options.flatMap((it) => (it.value === undefined ? it.name : []));
  const places: Destination[] = [];
  const pushing: Pushing = { isForced: false };

  const spellings = async (current: string): Promise<string[][]> => {
    const push: Push = { args, current, settings, branches: () => repository.branches() };
    const given = remoteOf(push);
    const remote = nameOfRemote(given, entries ?? []);
    const urls = ["url", "pushurl"].map((key) => settings?.(`remote.${remote}.${key}`));
    const writes = await writesOf(push, remote);
    call.trace.inputs.set(`git push ${JSON.stringify([remote, urls, writes])}`, "");
    // An address may hold credentials.
    const shown = nameOrNull(remote.replace(/\/\/.*@/s, "//"));
    const place: Destination = { kind: "remote", name: shown };
    places.push(...writes.map(({ branch }) => ({ ...place, part: nameOrNull(branch) })));
    if (writes.length === 0) places.push(place);
    if (current === name) {
      reword(call, writes, shown ?? "an unknown remote");
      if (urls[0]?.length) pushing.remote = remote;
      pushing.isForced = writes.some(({ how }) => how);
    }
    return writes.flatMap(({ branch, how }) => {
      const marked = how ? [`${how === "--force" ? "+" : ":"}${branch}`] : [];
      const refs = [branch, `refs/heads/${branch}`, ...marked];
      return refs.map((ref) => ["push", ...options, ...(how ? [how] : []), remote, ref]);
    });
  };
  for (const it of await spellings(name)) spell(call, ["git", ...it]);
  for (const other of others) {
    const guesses = (await spellings(other)).map((it) => ["git", ...it]);
    const guess = { program: "git", args: [], parent: call.by, spellings: guesses, isGuess: true };
    call.trace.invocations.push(guess);
  }
  actsAt(call, ...places);
  return pushing;
}

/** Puts what the push was found to write in place of the words that were typed. */
function reword({ trace, by }: Call, writes: Write[], remote: string): void {
  const action = trace.effects.findLast((it) => it.kind === "act" && it.by === by);
  if (action?.kind !== "act") return;
  const refs = [...new Set(writes.map(({ branch }) => branch))];
  const [first] = refs;
  const more = refs.length > 1 ? ` and ${refs.length - 1} more` : "";
  // Only git knows whether such a name is a tag's.
  const kind = /^(refs\/|v?\d+\.\d)/.test(first ?? "") ? "" : "branch ";
  const what = first === undefined ? "tags" : isKnown(first) ? kind + first : "an unknown branch";
  const deleted = writes.filter(({ how }) => how === "--delete").length;
  const [verb, link] =
    deleted === 0
      ? [action.harm ? "Force-pushes" : "Pushes", "to"]
      : [deleted === writes.length ? "Deletes" : "Overwrites or deletes", "on"];
  action.deeds = deedsOfAction(action);
  action.verb = `${verb} ${what}${more} ${link} ${remote}`;
}

function remoteOf({ args, current, settings }: Push): string {
  const given = args.operands[0] ?? args.last("--repo");
  if (given !== undefined) return given;
  if (!settings || !isKnown(current)) return HOLE;
  const keys = [`branch.${current}.pushRemote`, "remote.pushDefault", `branch.${current}.remote`];
  return keys.map((key) => settings(key).at(-1)).find(Boolean) ?? "origin";
}

/** A remote that is given by its address is still that remote. */
function nameOfRemote(given: string, entries: [string, string][]): string {
  if (entries.some(([key]) => key === `remote.${given}.url`)) return given;
  const names = entries.map(
    ([key, url]) => url === given && /^remote\.(.+)\.(push)?url$/.exec(key),
  );
  return names.find((match) => match !== null && match !== false)?.[1] ?? given;
}

async function writesOf(push: Push, remote: string): Promise<Write[]> {
  const { args, settings } = push;
  const isMirror = /^(true|yes|on|1)$/i.test(settings?.(`remote.${remote}.mirror`).at(-1) ?? "");
  if (args.has("--mirror") || isMirror) {
    // It also deletes each branch that only the remote has.
    return [...(await resolve(push, "+:")), { branch: HOLE, how: "--delete" }];
  }
  const configured = settings?.(`remote.${remote}.push`) ?? [];
  const given = args.operands
    .slice(1)
    .filter((_, at, all) => ![all[at], all[at - 1]].includes("tag"));
  if (args.has("-d"))
    return given.map((ref) => ({ branch: ref.replace(HEADS, ""), how: "--delete" }));

  let refspecs = given.map((refspec) => withDestination(push, refspec, configured));
  if (args.has("--all")) refspecs = [":"];
  else if (args.operands.length < 2 && !args.has("--tags"))
    refspecs = configured.length > 0 ? configured : [defaultRefspec(push)];
  const writes: Write[] = [];
  for (const refspec of refspecs) writes.push(...(await resolve(push, refspec)));
  const prunes = args.has("--prune") && refspecs.some((it) => it === ":" || it.includes("*"));
  return prunes ? [...writes, { branch: HOLE, how: "--delete" }] : writes;
}

function defaultRefspec(push: Push): string {
  const mode = push.settings ? push.settings("push.default").at(-1) : HOLE;
  if (mode === "matching") return ":";
  if (!isKnown(mode ?? "")) return HOLE;
  return followsUpstream(push) ? `HEAD:${upstreamOf(push, push.current) ?? HOLE}` : "HEAD";
}

/** Settings can send a branch that is named alone to one with another name. */
function withDestination(push: Push, refspec: string, configured: string[]): string {
  if (refspec.includes(":")) return refspec;
  const force = refspec.startsWith("+") ? "+" : "";
  const branch = refspec.slice(force.length).replace(HEADS, "");
  for (const rule of configured) {
    const [source = "", destination] = rule.replace(/^\+/, "").split(":");
    const mapped = destination && mapRef(`refs/heads/${branch}`, source, destination);
    if (mapped) return `${rule.startsWith("+") ? "+" : force}${branch}:${mapped}`;
  }
  const upstream = followsUpstream(push) ? upstreamOf(push, branch) : undefined;
  return upstream === undefined ? refspec : `${force}${branch}:${upstream}`;
}

function followsUpstream({ settings }: Push): boolean {
  return /^(upstream|tracking)$/.test(settings?.("push.default").at(-1) ?? "");
}

function upstreamOf({ settings }: Push, branch: string): string | undefined {
  return settings?.(`branch.${branch}.merge`).at(-1);
}

async function resolve(push: Push, refspec: string): Promise<Write[]> {
  const force = refspec.startsWith("+") ? "--force" : undefined;
  const plain = refspec.slice(force ? 1 : 0);
  const [source = "", destination = source] = plain.split(/:(?=[^:]*$)/);
  if (plain === ":" || source.includes("*")) {
    const [from, to] = plain === ":" ? ["*", "*"] : [source, destination];
    if (to.startsWith("refs/tags/")) return [];
    const isLocal = !from.startsWith("refs/remotes/");
    const refs = (isLocal ? await push.branches() : [HOLE]).map((name) =>
      isKnown(name) ? mapRef(`refs/heads/${name}`, from, to) : HOLE,
    );
    return refs.flatMap((ref) => (ref ? { branch: ref.replace(HEADS, ""), how: force } : []));
  }
  const isHead = /^(HEAD|@)$/.test(destination);
  const branch = isHead ? push.current : destination.replace(HEADS, "");
  const isClear = isKnown(branch) && !branch.includes("@{");
  return [{ branch: isClear ? branch : HOLE, how: source === "" ? "--delete" : force }];
}

/** Where the refspec `source:destination` sends a ref, if it takes that ref at all. */
function mapRef(ref: string, source: string, destination: string): string | undefined {
  const [start = "", end] = source.split("*");
  if (end === undefined)
    return ref.replace(HEADS, "") === source.replace(HEADS, "") ? destination : undefined;
  if (!ref.startsWith(start) || !ref.endsWith(end)) return undefined;
  return destination.replace("*", () => ref.slice(start.length, ref.length - end.length));
}
