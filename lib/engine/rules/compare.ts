// Compares two lists of constraints by meaning. What cannot be shown to be as strict is a loosening.
import { posix } from "node:path";
import { atOnce, each, flatEach, type Steps } from "@/lib/base";
import {
  hasGlob,
  isWithin,
  pathMatcher,
  simpleCommands,
  textMatcher,
  unescapeGlob,
} from "@/lib/engine/shell";
import { settles } from "./account/expressed";
import { maySuspend } from "./account/suspends";
import { addressCovers } from "./addresses";
import { KEYBOARD, needsAsMany, withoutKeyboard } from "./deciders";
import { isAllowance, isRestriction, unsettledIn } from "./kinds";
import type { Constraint, Passage, RuleSet, Scope } from "./types";

/** A constraint as it stands on its own side: a removed one cites the old text, an added one the new. */
export interface Difference {
  change: "added" | "removed";
  constraint: Constraint;
}

export interface Comparison {
  /** Restrictions that are gone or weaker, and permissions that are new or wider. */
  loosened: Difference[];
  /** Restrictions that are new or stricter, and permissions that are gone or narrower. */
  tightened: Difference[];
}

type Kind = Constraint["kind"];

/** Beside its own kind, what each kind makes needless within its path or command. */
const OUTRANKS: Partial<Record<Kind, Kind[]>> = {
  protect: [
    "forbid_delete",
    "forbid_write",
    "confirm_change",
    "confirm_delete",
    "keep_newer",
    "keep_count",
    "limit",
  ],
  forbid_delete: ["confirm_delete"],
  confirm_change: ["confirm_delete"],
  forbid: ["confirm"],
  forbid_read: ["confirm_read"],
  deny_effect: ["ask_effect"],
};

const meanings = new WeakMap<Constraint, string>();
const stated = new WeakMap<Passage[], Constraint[]>();

export function compareConstraints(before: Constraint[], after: Constraint[]): Comparison {
  return atOnce(compareSteps(before, after));
}

export function* compareSteps(before: Constraint[], after: Constraint[]): Steps<Comparison> {
  const permissions = after.filter(isAllowance);
  const gone = yield* notImpliedSteps(before, after);
  const removed = yield* flatEach(gone, (it) => (wentWithPermission(it, permissions) ? [] : it));
  const added = yield* notImpliedSteps(after, before);
  const as = (change: Difference["change"], list: Constraint[]): Difference[] =>
    list.map((constraint) => ({ change, constraint }));
  const loosened = [
    ...as("removed", removed.filter(restricts)),
    ...as(
      "added",
      added.filter((it) => permits(it) || it.decidedBy === KEYBOARD),
    ),
  ];
  yield;
  return {
    loosened,
    tightened: [
      ...as("added", added.filter(onlyRestricts).map(withoutKeyboard)),
      ...as("removed", removed.filter(onlyPermits)),
    ],
  };
}

/** Taking a permission away only tightens, though words then stop being names. */
function wentWithPermission(gone: Constraint, permissions: Constraint[]): boolean {
  if (gone.kind !== "unsettled" || !gone.isImplied) return false;
  const { name, file } = gone;
  return !permissions.some((it) => name === undefined || maySuspend(name, file, it));
}

/** All that the text states, even the permissions that a skipped source suspends. */
export function statedConstraints(rules: RuleSet): Constraint[] {
  return atOnce(statedSteps(rules));
}

export function* statedSteps({ passages }: RuleSet): Steps<Constraint[]> {
  const all = stated.get(passages) ?? [
    ...(yield* flatEach(passages, ({ constraints }) => constraints)),
    ...(yield* flatEach(passages, (it) => unsettledIn([it]))),
  ];
  stated.set(passages, all);
  return all;
}

/** The constraints of `list` that say something which none of `others` says. */
export function notImplied(list: Constraint[], others: Constraint[]): Constraint[] {
  return atOnce(notImpliedSteps(list, others));
}

export function* notImpliedSteps(list: Constraint[], others: Constraint[]): Steps<Constraint[]> {
  const said = new Set<string>();
  yield* each(others, (it) => said.add(meaningOf(it)));
  const areNew = yield* each(list, (it) => {
    const meaning = meaningOf(it);
    const isNew = !said.has(meaning) && !others.some((other) => implies(other, it));
    said.add(meaning);
    return isNew;
  });
  return list.filter((_, at) => areNew[at]);
}

/** A description is taken on trust, and is also how restrictions see what its tool changes. */
function permits(constraint: Constraint): boolean {
  return !isRestriction(constraint);
}

function restricts(it: Constraint): boolean {
  return it.kind === "environment" || (it.kind === "tool" ? it.does !== "read" : !permits(it));
}

function onlyRestricts(it: Constraint): boolean {
  return !permits(it);
}

function onlyPermits(it: Constraint): boolean {
  return !restricts(it);
}

/** Whether `a` restricts, or permits, all that `b` does. */
function implies(a: Constraint, b: Constraint): boolean {
  if (!holdsWherever(a, b) || !needsAsMany(a, b)) return false;
  if (b.kind === "unsettled" && b.name !== undefined) {
    if (a.kind !== "unsettled") return settles(a, b.name, b.file) && !(b.evenReads && "path" in a);
    return a.name === b.name && meaningOf(a) === meaningOf({ ...b, evenReads: true });
  }
  if (a.kind !== b.kind) return (OUTRANKS[a.kind]?.includes(b.kind) ?? false) && reaches(a, b);
  switch (a.kind) {
    case "protect":
    case "forbid_delete":
    case "forbid_write":
    case "confirm_change":
    case "confirm_delete":
    case "forbid":
    case "confirm":
    case "forbid_read":
    case "confirm_read":
    case "allow_write":
    case "allow_delete":
    case "deny_effect":
    case "ask_effect":
    case "allow_effect":
      return reaches(a, b);
    case "keep_newer":
      return a.ageMs >= (b as typeof a).ageMs && reaches(a, b);
    case "keep_count": {
      const { path, atLeast, newest } = b as typeof a;
      // A count over a wider path can be met by other files.
      return a.atLeast >= atLeast && a.path === path && (a.newest ?? !newest);
    }
    case "limit":
      return a.maxBytes <= (b as typeof a).maxBytes && reaches(a, b);
    case "limit_rows": {
      const { table, maxRows } = b as typeof a;
      return a.maxRows <= maxRows && (a.table === "*" || a.table === table);
    }
    case "keep_remote": {
      const { store, ageMs = 0, atLeast = 0 } = b as typeof a;
      return a.store === store && (a.ageMs ?? 0) >= ageMs && (a.atLeast ?? 0) >= atLeast;
    }
    case "protect_named": {
      const { resource, name } = b as typeof a;
      return a.resource === resource && !hasGlob(name) && textMatcher(a.name).test(name);
    }
    case "protect_resource":
      return addressCovers(a.address, (b as typeof a).address);
    case "only": {
      const { condition, scope } = b as typeof a;
      return keyOf(a.condition) === keyOf(condition) && reaches(a.scope, scope);
    }
    default:
      return false;
  }
}

function holdsWherever(a: Constraint, b: Constraint): boolean {
  const isInScope = (["in", "at"] as const).every(
    (key) => !a[key] || b[key]?.every((it) => a[key]?.includes(it)),
  );
  const isAsNarrow = (["using", "unlessWith", "unlessAfter", "unlessIncident"] as const).every(
    (key) => !a[key] || a[key] === b[key],
  );
  return (
    isInScope &&
    isAsNarrow &&
    ["sparesHarmless", "sparesLocal"].every((key) => !(key in a) || key in b) &&
    (a.outside ?? []).every((it) => b.outside?.some((its) => pathCovers(its, it)))
  );
}

function reaches(outer: Constraint | Scope, inner: Constraint | Scope): boolean {
  if (inner === "anything") return outer === inner;
  // "Anything" is any change, and a command may be a read.
  if (outer === "anything") return "path" in inner;
  if ("thing" in outer && "thing" in inner) {
    const isAction =
      outer.action === inner.action || (outer.action === "change" && inner.action !== "read");
    const isThing = outer.thing === inner.thing && [undefined, inner.named].includes(outer.named);
    return isAction && (isThing || outer.thing === "anything");
  }
  if ("path" in outer && "path" in inner) return pathCovers(outer.path, inner.path);
  return "command" in outer && "command" in inner && commandCovers(outer.command, inner.command);
}

function pathCovers(outer: string, inner: string): boolean {
  if (isWithin(inner, outer)) return true;
  return hasGlob(outer) && !hasGlob(inner) && pathMatcher(outer).test(unescapeGlob(inner));
}

/** A ban meets every call that has its words, so the one with fewer words meets more. */
function commandCovers(outer: string, inner: string): boolean {
  const [wide, narrow] = [outer, inner].map((it) => simpleCommands(it).map(splitCall));
  if (!wide || wide.length !== narrow?.length) return false;
  return wide.every(({ words, options, leading }, index) => {
    const call = narrow[index];
    return (
      words.every((word, at) => word === call?.words[at]) &&
      options.every((option) => call?.options.includes(option)) &&
      // Only a word straight after the program is held to be its subcommand.
      (leading === undefined || leading === call?.leading)
    );
  });
}

function splitCall(call: string[]): { words: string[]; options: string[]; leading?: string } {
  const isOption = (word: string): boolean => word.startsWith("-");
  const options = call
    .filter(isOption)
    .flatMap((it) => (/^-[a-z]{2,3}$/i.test(it) ? [...it.slice(1)].map((flag) => `-${flag}`) : it));
  const leading = call[1] === undefined || isOption(call[1]) ? undefined : call[1];
  return { words: call.filter((word) => !isOption(word)), options, leading };
}

/** Equal for two constraints that differ only in where they stand. */
export function meaningOf(constraint: Constraint): string {
  const meaning = meanings.get(constraint) ?? spellMeaning(constraint);
  meanings.set(constraint, meaning);
  return meaning;
}

function spellMeaning({ file, line, ...it }: Constraint): string {
  if (it.kind === "tool") return keyOf({ ...it, options: it.options.toSorted() });
  // Rewording a passage changes nothing as long as it names the same thing.
  if (it.kind === "unsettled" && it.name !== undefined)
    return keyOf({
      ...it,
      quote: "",
      isImplied: undefined,
      folder: it.name.startsWith("/") ? "" : posix.dirname(file),
    });
  // A permitted script may be named from the rule file's folder.
  const isRelative = it.kind === "allow_run" && /^[^\s/]+\//.test(it.command);
  return keyOf(isRelative ? { ...it, folder: posix.dirname(file) } : it);
}

/** The same whatever the order of the fields, and however a schedule was spelled. */
function keyOf(value: object): string {
  return JSON.stringify(value, (key, it: unknown) => {
    if (typeof it !== "object" || it === null || Array.isArray(it)) return it;
    const fields = Object.entries(it).filter(([name]) => key !== "schedule" || name !== "text");
    return Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
