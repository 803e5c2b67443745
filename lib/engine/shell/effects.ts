import { groupBy } from "@/lib/base";
import type { Entry } from "./facts";
import type { Destination } from "./places";
import { type Deeds, deedsOf, kindNamed, type Thing } from "./vocabulary";

export type Change =
  | "create"
  /** Adds to a file or sets its times; what it held stays. */
  | "append"
  | "overwrite"
  | "delete"
  | "move"
  /** Replaces a file with its compressed or expanded form. */
  | "convert"
  | "permissions";

/** After these, what the file held is no longer at its path. */
export const LOSSES: ReadonlySet<Change> = new Set(["overwrite", "delete", "move", "convert"]);

export type Harm = "data-loss" | "outage" | "lockout";

/** Something done to a thing that is not a file, such as a service, a process or a disk. */
export interface Action {
  /** As it starts a sentence: "Restarts". */
  verb: string;
  /** The kind of thing: "service". */
  resource: string;
  harm?: Harm;
  /** What it does, where `verb` does not show that. Empty if it changes nothing. */
  deeds?: Deeds;
  /** What it is done to, where `resource` and the names do not show that. */
  things?: Thing[];
}

/** The kinds of named thing that a rule can protect. */
export const RESOURCE_KINDS = [
  "service",
  "container",
  "volume",
  "namespace",
  "database",
  "table",
  "bucket",
] as const;

/** A named thing that an action changes, or changes something inside of. */
export interface Target {
  kind: (typeof RESOURCE_KINDS)[number];
  /** `*` for every one of its kind. Null when the command does not say which. */
  name: string | null;
}

/** What a tool's own pruning leaves, as read from its options. */
export interface Retention {
  /** The folder that it prunes, as an absolute path, or a remote store as it was written. */
  store: string;
  /** Everything younger than this stays. */
  keepsMs?: number;
  /** At least this many stay. */
  keepsCount?: number;
}

/** A program call, as `forbid`, `confirm` and `allow_run` see it. */
export interface Invocation {
  /** The bare name of a system tool, or else the program's path. */
  program: string;
  args: string[];
  /** The wrapper or script that made the call. */
  parent?: Invocation;
  /** The calls that must have succeeded for it to be made. */
  after?: Invocation[];
  /** Where it acts, if not where it runs. See places.ts. */
  destinations?: Destination[];
  /** The other machine or the container that it is made on: "on web1". */
  elsewhere?: string;
  /** The arguments that are no option or option's value, where its tool's description tells. */
  operands?: string[];
  /**
   * Other calls that this one amounts to, each with its program first: a bare `git push` may be
   * `git push origin main`. Bans meet these, and permissions do not. A hole here is one word.
   */
  spellings?: string[][];
  /** What a database client is given to run. */
  queries?: Query[];
  /** Commands that it runs and Belay did not follow. `text` holds them, or is a hole. */
  unread?: { what: string; text: string };
  /** Belay cannot tell whether this call is among those that its parent makes. */
  isGuess?: boolean;
  /** Belay knows the program, but not all that this call of it does. */
  isOpaque?: boolean;
  /** Commands that it hands on, and whose effects are left out, do something grave or are unclear. */
  hidesHarm?: boolean;
  /** Files that it may bring up to date, as a merge does. Only restrictions look at these. */
  rewrites?: Rewrite[];
}

export interface Rewrite {
  change: Change;
  path: string;
}

/** A change to a file on another machine or in a container. The path is as the command writes it. */
interface Away extends Rewrite {
  /** As it ends a sentence: "on web1". */
  where: string;
}

export interface Query {
  language: "sql" | "redis" | "mongo";
  /** Each statement that was read for certain, in lower case, with a space between its tokens. */
  statements: string[];
  /** Text that may hold more statements. It has a hole where it is not known. */
  unclear?: string;
}

/** Every `path` is absolute, with links resolved. */
export type EffectBody =
  | { kind: "read"; path: string; depth: "name" | "content" | "tree" }
  | {
      kind: "change";
      change: Change;
      path: string;
      folder: boolean;
      /** The file or link that is hit, if it exists now. It may have been moved to `path`. */
      file?: Entry;
      /** False when it depends on something that is only known once the command runs. */
      certain: boolean;
      /** It is a redirect of a command that prints nothing, as in `: > app.log`. */
      empties?: true;
    }
  /** A change to all or some of what is below a folder, whether or not that could be listed. */
  | {
      kind: "sweep";
      change: Change;
      path: string;
      reach: "all" | "some";
      /** Where the tool picks among the files in reach: a wanted one that it is known to change. */
      changesAmong?(isWanted: (path: string) => boolean): Promise<string | undefined>;
    }
  /** A change that finds nothing to act on today. */
  | { kind: "aim"; change: Change; path: string; empties?: true }
  /** Without `targets`, its `names` are the targets if `resource` is a kind that rules can name. */
  | ({
      kind: "act";
      names: string[];
      targets?: Target[];
      retention?: Retention;
      away?: Away;
    } & Action)
  | { kind: "network" }
  | { kind: "privilege" }
  | { kind: "secret"; what: string }
  | {
      kind: "unknown";
      why: string;
      /** Not knowing could at worst hide a read. */
      minor?: boolean;
      /** Files are changed that could not be checked against the rules, so no permission covers it. */
      unseen?: boolean;
      /** The cause is that Belay cannot look at a path. */
      isHidden?: boolean;
    };

export type Effect = EffectBody & {
  /** Missing for what the shell does itself, such as a redirect. */
  by?: Invocation;
  /** It is part of a push, which changes another place than the one where the call runs. */
  reachesOut?: boolean;
};

export type EffectOf<Kind extends Effect["kind"]> = Extract<Effect, { kind: Kind }>;

/** So short a list is quicker to search than to look up. */
const FEW = 8;
const sorted = new WeakMap<Effect[], { length: number; byKind: Map<Effect["kind"], Effect[]> }>();

/** A list of effects only grows, and may be long, so it is sorted by kind once. Leave the result as it is. */
export function ofKind<Kind extends Effect["kind"]>(
  effects: Effect[],
  kind: Kind,
): EffectOf<Kind>[] {
  if (effects.length <= FEW) return effects.filter((it) => it.kind === kind) as EffectOf<Kind>[];
  let known = sorted.get(effects);
  if (known?.length !== effects.length) {
    known = { length: effects.length, byKind: groupBy(effects, (it) => it.kind) };
    sorted.set(effects, known);
  }
  return (known.byKind.get(kind) ?? []) as EffectOf<Kind>[];
}

export function targetsOf({ targets, resource, names }: EffectOf<"act">): Target[] {
  if (targets) return targets;
  const kind = RESOURCE_KINDS.find((it) => it === resource);
  if (!kind) return [];
  return names.length > 0 ? names.map((name) => ({ kind, name })) : [{ kind, name: null }];
}

export function thingsOf(action: EffectOf<"act">): Thing[] {
  if (action.things?.length) return action.things;
  const kind = kindNamed(action.resource.replace(/^virtual | (of|in|to)$/g, ""));
  const targets = targetsOf(action);
  const own = targets.filter((it) => it.kind === kind);
  if (own.length > 0) return own;
  if (kind)
    return (action.names.length > 0 ? action.names : [null]).map((name) => ({ kind, name }));
  return action.resource.startsWith("cloud") && targets.length > 0
    ? targets
    : [{ kind: "other", name: null }];
}

/** The call, and each that it was made by. */
export function lineage(call: Invocation | undefined): Invocation[] {
  return call ? [call, ...lineage(call.parent)] : [];
}

export function deedsOfAction({ deeds, verb }: Action): Deeds {
  return deeds ?? deedsOf(verb);
}

/** The same action, said to happen in a place such as "On web-1". */
export function saidOf<Given extends Action>(place: string, action: Given): Given {
  const verb = `${place}, ${action.verb.charAt(0).toLowerCase()}${action.verb.slice(1)}`;
  return { ...action, verb, deeds: deedsOfAction(action) };
}

/** Whether it needs no permission. */
export function isHarmless({ kind }: Effect): boolean {
  return kind === "read" || kind === "network" || kind === "privilege";
}
