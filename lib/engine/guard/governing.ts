// Answers "which rules govern this path or command?" from the rule graph.
import { posix } from "node:path";
import { BelayError, flatEach, formatNumber, inSlices } from "@/lib/base";
import {
  bars,
  type Claim,
  claimsOf,
  claimSteps,
  coverOf,
  findClashes,
  folderOf,
  isPermission,
  placeOf,
  type Predicate,
  type RuleSet,
  type Source,
  type Standing,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import {
  escapeGlob,
  isCommand,
  isSystemFolder,
  ofKind,
  parentOf,
  textMatcher,
  unescapeGlob,
} from "@/lib/engine/shell";
import { reveal } from "./characters";
import { callsMeeting, permitsCall } from "./command-rules";
import { relativeTo } from "./concern";
import { engulfs, imagine } from "./imagine";
import { exampleJudge } from "./judge-example";
import { meetsEffect } from "./effect-rules";
import { actsOn } from "./named-rules";

export interface GoverningRule extends Source {
  /** As written, or for a `belay` statement in words. Secrets are masked. */
  text: string;
  /** False for advice. */
  enforced: boolean;
  /** How much of `text` is enforced. */
  standing: Standing;
  predicate: Predicate;
  /** What was asked about is named by the rule, is inside its path, or contains its path. */
  relation: "names" | "inside" | "contains";
  /** The same as a sentence. */
  why: string;
  /** Of a permission: the restriction that leaves nothing of it here. */
  overriddenBy?: Source;
  /** Of a restriction: the permission that it narrows. */
  exceptionTo?: Source;
}

type Match = Pick<GoverningRule, "relation" | "why">;
type Matcher = (claim: Claim) => Match | false;

const MAX_QUERY_LENGTH = 4000;

/** Enforced rules come first. Relative paths start from `cwd`, or else the rule file's folder. */
export async function governing(
  rules: RuleSet,
  query: string,
  options: { cwd?: string } = {},
): Promise<GoverningRule[]> {
  const asked = query
    .trim()
    .replace(/^`([^`]*)`$/, "$1")
    .replace(/^\$ +/, "");
  if (asked === "") return [];
  if (asked.length > MAX_QUERY_LENGTH) {
    const most = formatNumber(MAX_QUERY_LENGTH);
    throw new BelayError("invalid", `Ask about one path or command of at most ${most} characters.`);
  }
  const cwd = options.cwd ?? folderOf(rules);
  const path = asPath(asked);
  const match =
    path === undefined ? await commandMatcher(asked, cwd, rules) : pathMatcher(path, cwd);

  const all = await inSlices(claimSteps(rules));
  const found = await inSlices(
    flatEach(all, (claim) => {
      const how = match(claim);
      return how ? { claim, ...how } : [];
    }),
  );
  const claims = found.map(({ claim }) => claim);
  const clashes = await findClashes(claims, exampleJudge(rules));
  // A permission may hold elsewhere, and still be of no use for what was asked about.
  const bar = found.find((it) => bars(it.claim) && !(path && it.relation === "contains"))?.claim;
  const overriders = new Map<Claim, Claim>();
  const excepted = new Map<Claim, Claim>();
  for (const { outcome, permission, restriction } of clashes) {
    if (outcome === "overridden") overriders.set(permission, restriction);
    else excepted.set(restriction, permission);
  }

  const answers = new Map<string, GoverningRule>();
  for (const { claim, relation, why } of found) {
    const { file, line, text, predicate, constraint } = claim;
    const key = `${placeOf(claim)} ${text}`;
    if (answers.has(key)) continue;
    answers.set(key, {
      ...{ file, line, text: reveal(text), enforced: constraint !== undefined, predicate },
      standing: !constraint ? "advice" : claim.isPartial ? "partly" : "enforced",
      ...{ relation, why: reveal(maskText(why)) },
      overriddenBy: sourceOf(isPermission(claim) ? (overriders.get(claim) ?? bar) : undefined),
      exceptionTo: sourceOf(excepted.get(claim)),
    });
  }
  return [...answers.values()].sort((a, b) => Number(b.enforced) - Number(a.enforced));
}

/** The rules that a command meets, however long it is and whatever it looks like. */
export async function claimsMeeting(
  rules: RuleSet,
  command: string,
  cwd: string,
): Promise<Claim[]> {
  return claimsOf(rules).filter(await commandMatcher(command, cwd, rules));
}

/** One word, or a path with spaces in it. Anything else is a command. */
function asPath(query: string): string | undefined {
  const bare = /^(["'])([^"']*)\1$/.exec(query)?.[2];
  const [first = "", ...rest] = query.split(/\s+/);
  if (bare !== undefined || rest.length === 0) return bare ?? query;
  const isProgram = isSystemFolder(parentOf(first)) || /\.(sh|py)$/.test(first);
  const hasArguments = rest.some((word) => /^[-/|&;<>]/.test(word));
  return first.includes("/") && !isProgram && !hasArguments ? query : undefined;
}

/** A single word may as well be a program or the name of a service. */
function pathMatcher(written: string, cwd: string): Matcher {
  const path = posix.resolve(escapeGlob(cwd), written);
  return ({ target: { type, name } }) => {
    if (type === "path") return relate(path, name, cwd, coverOf(path));
    if (type === "anything") return ANY_CHANGE;
    if (type === "command") return name.split(" ", 1)[0] === written && names(`"${name}"`);
    return (
      textMatcher(name.toLowerCase()).test(written.toLowerCase()) && names(`the ${type} ${name}`)
    );
  };
}

async function commandMatcher(command: string, cwd: string, rules: RuleSet): Promise<Matcher> {
  const { effects, invocations, touches } = await imagine(command, cwd, rules.constraints);
  const actions = ofKind(effects, "act");
  const unknowns = ofKind(effects, "unknown").filter(({ minor }) => !minor);
  // A program that Belay does not know may change any path that it is given.
  const given = unknowns
    .flatMap(({ by }) => (by?.elsewhere ? [] : (by?.args ?? [])))
    .filter((arg) => /^[^\s:-]*\/\S*$/.test(arg))
    .map(
      (arg) => ({ change: "overwrite", path: posix.resolve(cwd, arg), isWhole: false }) as const,
    );

  return ({ target: { type, name }, constraint }) => {
    if (type === "anything")
      return touches.length + actions.length + unknowns.length > 0 && ANY_CHANGE;
    if (type === "environment") return false;
    if (type === "effect") {
      const isHit =
        constraint &&
        "thing" in constraint &&
        actions.some((it) => meetsEffect(constraint, it) !== "no");
      return !!isHit && names(`"${name}"`);
    }
    if (type === "store") {
      return actions.some((it) => it.retention?.store === name) && names(`the store ${name}`);
    }
    if (type === "command") {
      const meets =
        constraint?.kind === "allow_run"
          ? name === command || invocations.some((call) => permitsCall(constraint, call))
          : isCommand(name) && callsMeeting({ command: name }, invocations).calls.length > 0;
      return meets && names(`"${name}"`);
    }
    if (type !== "path") {
      const isHit = actions.some((it) => actsOn(it, { resource: type, name }) !== "no");
      return isHit && names(`the ${type} ${name}`);
    }
    const matches = [...touches, ...given].map((touch) =>
      relate(escapeGlob(touch.path), name, cwd, () => engulfs(touch, name)),
    );
    return matches.find(Boolean) ?? false;
  };
}

const ANY_CHANGE: Match = { relation: "inside", why: "The rule holds for every change." };

function names(what: string): Match {
  return { relation: "names", why: `The rule names ${what}.` };
}

function relate(
  asked: string,
  ruled: string,
  cwd: string,
  contains: (ruled: string) => boolean,
): Match | false {
  const [path, rulePath] = [asked, ruled].map((it) => relativeTo(cwd)(unescapeGlob(it)));
  if (path === rulePath) return names(path ?? "");
  if (coverOf(ruled)(asked)) return { relation: "inside", why: `${path} is inside ${rulePath}.` };
  return contains(ruled) && { relation: "contains", why: `${path} contains ${rulePath}.` };
}

function sourceOf(claim?: Claim): Source | undefined {
  return claim && { file: claim.file, line: claim.line };
}
