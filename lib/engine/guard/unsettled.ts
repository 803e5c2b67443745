// Suspends the permissions on whatever a sentence names that Belay did not fully understand.
import { posix } from "node:path";
import { type Constraint, isUnsettled, permitsPath, type Unsettled } from "@/lib/engine/rules";
import {
  destinationsOf,
  type Disk,
  type Effect,
  escapeGlob,
  hasGlob,
  type Invocation,
  isCommand,
  isHarmless,
  isWithin,
  lineage,
  LOCALHOST,
  nameOf,
  namesOfKind,
  ofKind,
  parentOf,
  pathMatcher,
  targetsOf,
  textMatcher,
  thingsOf,
  unescapeGlob,
} from "@/lib/engine/shell";
import { firstInDoubt } from "./aliases/closed";
import { searchForExits } from "./aliases/exits";
import { callsMeeting } from "./command-rules";
import { type Case, type Concern, doubt } from "./concern";
import { permitsEffect } from "./effect-rules";
import { fixedPart, Region } from "./region";

/** What a command does that an unsettled sentence may be about. */
interface Doings {
  paths: string[];
  /** Where it may reach more than could be listed, as a program that Belay cannot read may. */
  trees: string[];
  /** The calls that do something, and those that made them. */
  calls: Invocation[];
  /** The services, tables and so on that it acts on, in lower case. */
  resources: string[];
  /** Those, and the names of files and folders that a permission covers without naming them. */
  words?: Set<string>;
}

/** Enough to decide by. The Rules page lists them all. */
const MAX_QUOTED = 3;
/** A command that waits anyway is only looked at for a passage to quote. */
const MAX_PATHS_FOR_QUOTE = 200;
const PLACEHOLDER = /<[^<>]*>|\$\{?\w+\}?|\{\w+\}|\.{3}|…/g;

/** `isPermitted` says that a permission covers some of the command. */
export async function checkUnsettled(
  theCase: Case,
  cwd: string,
  isPermitted: boolean,
): Promise<Concern[]> {
  const { policy, effects, invocations, disk } = theCase;
  const isRead = effects.every(isHarmless);
  const rules = policy.constraints
    .filter(isUnsettled)
    .filter(({ name, evenReads }) => (isRead ? evenReads : isPermitted || name !== undefined))
    // A longer name says more about the command.
    .sort((a, b) => (b.name?.length ?? 0) - (a.name?.length ?? 0));
  if (rules.length === 0) return [];
  const changing = doingsOf(
    effects.filter((it) => !isHarmless(it)),
    cwd,
  );
  if (!isPermitted) changing.paths.splice(MAX_PATHS_FOR_QUOTE);
  if (rules.some(({ name }) => name === undefined))
    changing.words = new Set([
      ...changing.resources,
      ...namesBelowPermissions(changing.paths, policy.constraints),
      ...wordsOfPermittedActions(theCase),
    ]);
  let all: Doings | undefined;
  const doingsFor = ({ evenReads }: Unsettled): Doings =>
    evenReads ? (all ??= { ...doingsOf(effects, cwd), calls: invocations }) : changing;

  const met = new Map<string, Unsettled>();
  for (const rule of rules) {
    if (met.size < MAX_QUOTED && !met.has(rule.quote) && meets(rule, doingsFor(rule)))
      met.set(rule.quote, rule);
  }
  // Looking on the disk takes longer, and matters only for a command that would otherwise run.
  for (const rule of rules.filter(({ evenReads }) => isPermitted || evenReads)) {
    if (met.size === 0 && (await meetsOnDisk(rule, doingsFor(rule), disk)))
      met.set(rule.quote, rule);
  }
  if (met.size === 0) return [];
  const { describeUnsettled } = await import("@/lib/engine/rules");
  return [...met.values()].map((rule) => doubt(rule, describeUnsettled(rule)));
}

function doingsOf(effects: Effect[], cwd: string): Doings {
  const calls = new Set<Invocation>();
  const paths: string[] = [];
  const trees: string[] = [];
  for (const effect of effects) {
    for (let call = effect.by; call && !calls.has(call); call = call.parent) calls.add(call);
    if (effect.kind === "act" && effect.retention?.store.startsWith("/"))
      trees.push(effect.retention.store);
    if (!("path" in effect) || (effect.kind === "read" && effect.depth === "name")) continue;
    const isTree = effect.kind === "sweep" || (effect.kind === "read" && effect.depth === "tree");
    (isTree ? trees : paths).push(effect.path);
    if (effect.kind === "change" && effect.file && effect.file.path !== effect.path)
      paths.push(effect.file.path);
  }
  const given = ofKind(effects, "unknown").flatMap(({ by }) => by?.args ?? []);
  const operands = [...new Set(given.map((it) => it.replace(/^-[\w-]+=/, "")))].filter(
    (it) => !it.startsWith("-"),
  );
  const names = ofKind(effects, "act").flatMap((it) => [
    ...it.names,
    ...[
      ...targetsOf(it),
      ...destinationsOf(it.by).filter(({ name }) => name !== LOCALHOST),
    ].flatMap(({ name }) => name ?? []),
  ]);
  return {
    paths,
    trees: [...trees, ...operands.map((it) => posix.resolve(cwd, it))],
    calls: [...calls],
    // By their parts too, as in `deployment/web`, `public.orders` and `postgresql@16`.
    resources: [...names, ...operands]
      .flatMap((it) => [it, ...it.split(/[./@]/)])
      .map((it) => it.toLowerCase().replace(/\.service$/, ""))
      .filter(({ length }) => length > 1),
  };
}

/** A permission by effect names no command, so a sentence may object to it by its kind, tool or environment. */
function wordsOfPermittedActions({ policy, effects, environments }: Case): string[] {
  const permissions = policy.constraints.flatMap((it) => (it.kind === "allow_effect" ? it : []));
  return effects
    .filter((effect) => permitsEffect(permissions, effect))
    .flatMap((effect) => [
      ...(effect.kind === "act"
        ? thingsOf(effect).flatMap(({ kind }) => namesOfKind(kind))
        : ["secret"]),
      ...lineage(effect.by).map(({ program }) => nameOf(program)),
      ...environments.ofEffect(effect).sure,
    ]);
}

/** From the last name that each permission spells out, downwards. In lower case. */
function namesBelowPermissions(paths: string[], constraints: Constraint[]): string[] {
  const folders = constraints.flatMap((it) => (permitsPath(it) ? fixedPart(it.path) : []));
  return paths.flatMap((path) => {
    const folder = folders.find((it) => isWithin(path, it));
    return path
      .slice(parentOf(folder ?? path).length)
      .toLowerCase()
      .split("/")
      .filter(Boolean);
  });
}

/** "Logs" is `log` too, "Postgres" is `postgresql`, and Chinese has no spaces around a name. */
function hasOneOf(sentence: string, names: Set<string>): boolean {
  const text = sentence.toLowerCase().normalize();
  const words = (text.match(/[\w\u00c0-\u1fff./-]+/g) ?? []).map((it) => it.replace(/\.+$/, ""));
  const forms = words.flatMap((it) => [it, `${it}s`, it.replace(/s$/, ""), `${it}ql`]);
  if (forms.some((it) => it.length > 1 && names.has(it))) return true;
  return (
    /[\u3041-\ud7ff]/.test(text) &&
    [...names].some((it) => /[\u3041-\ud7ff]/.test(it) && text.includes(it))
  );
}

/** Nothing says whether a name is a path, a command or a resource, so it is tried as each. */
function meets({ name, quote, file }: Unsettled, doings: Doings): boolean {
  if (name === undefined) return hasOneOf(quote, doings.words ?? new Set());
  const resource = name.toLowerCase().replace(/\.service$/, "");
  const isResource = (it: string): boolean =>
    hasGlob(resource) ? textMatcher(resource).test(it) : it === resource;
  return (
    doings.resources.some(isResource) ||
    meetsCall(name, doings.calls) ||
    meetsPath(name, posix.dirname(file), doings)
  );
}

function meetsCall(name: string, calls: Invocation[]): boolean {
  const words = name.replace(PLACEHOLDER, "").replace(/ +/g, " ").trim();
  if (calls.length === 0 || words === "") return false;
  if (calls.some(({ program, args }) => hasWords([nameOf(program), ...args].join(" "), words)))
    return true;
  // Of a pipeline, each command is enough.
  return words
    .split(/[|;&]+/)
    .some((command) => isCommand(command) && callsMeeting({ command }, calls).calls.length > 0);
}

/** A relative name may be meant for any folder. */
function meetsPath(name: string, folder: string, { paths, trees }: Doings): boolean {
  if (paths.length + trees.length === 0) return false;
  return patternsOf(name).some((pattern) => {
    const isAbsolute = pattern.startsWith("/");
    const fixed = pattern.split(/[*?[\\]/, 1)[0] ?? "";
    let matchers: RegExp[] | undefined;
    const isNamed = (written: string): boolean => {
      const path = written.normalize();
      if (!path.includes(fixed)) return false;
      // A name with no backticks may go on after a space, or in a script that has none.
      matchers ??= [pattern, `${pattern}[!!-~]*`].map((it) =>
        pathMatcher(isAbsolute ? it : `/**/${it}`),
      );
      // The folders above the rule file are no part of what it calls by a relative name.
      const below =
        !isAbsolute && folder !== "/" && isWithin(written, folder)
          ? written.slice(folder.length).normalize()
          : path;
      return matchers.some((it) => it.test(below));
    };
    return paths.some(isNamed) || trees.some(isNamed);
  });
}

/** Whether the command reaches the path from a folder above it, or under another name. */
async function meetsOnDisk(
  { name, file }: Unsettled,
  { paths, trees }: Doings,
  disk: Disk,
): Promise<boolean> {
  if (name === undefined || paths.length + trees.length === 0) return false;
  for (const pattern of patternsOf(name)) {
    const path = posix.resolve(escapeGlob(posix.dirname(file)), pattern);
    const place = hasGlob(path) ? undefined : await disk.resolve(unescapeGlob(path), false);
    if (place && !place.node && place.absence !== "hidden") continue;
    const { closed } = await searchForExits(disk, path);
    const region = await Region.of(disk, path);
    if (paths.some((it) => region.covers(it) || region.passesThrough(it))) return true;
    if (trees.some((it) => region.covers(it) || region.liesWithin(it))) return true;
    const touched = closed.length > 0 ? [...paths, ...trees].map((it) => ({ path: it })) : [];
    if (await firstInDoubt(disk, closed, touched)) return true;
  }
  return false;
}

/** What it may mean as a path. Whatever stands for a folder or a name that is not known matches any. */
function patternsOf(name: string): string[] {
  const pattern = name
    .normalize()
    .replace(/^(?:~\w*|\$\{?\w+\}?|\.{3}|…|\.)\//, "")
    .replace(PLACEHOLDER, "*")
    .replace(/YYYY[\w-]*|NN+|XX+/g, "*")
    .replace(/(?<=.)\/+\*{0,2}$/, "");
  // ".log" is a file's name, or the ending of many.
  if (/^\.\w+$/.test(pattern)) return [pattern, `*${pattern}`];
  const [, head = pattern, choices = "", tail = ""] =
    /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices.split(",").map((it) => head + it + tail);
}

/** Whether the words stand in the text by themselves, in any case, and not as part of a path. */
function hasWords(text: string, words: string): boolean {
  const parts = text.toLowerCase().split(words.toLowerCase());
  return parts
    .slice(1)
    .some(
      (after, at) => !/[\w./-]/.test(parts[at]?.at(-1) ?? "") && !/^(?:[\w/-]|\.\w)/.test(after),
    );
}
