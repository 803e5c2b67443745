import type { Effect, EffectOf, Invocation } from "./effects";
import type { Node } from "./files/overlay";
import type { ClusterCalls } from "./kubernetes";
import type { Budget } from "./budget";
import type { Pass } from "./pass";
import type { Previewable } from "./previewable";
import type { Watcher } from "./watcher";

/** One rename of a file or a whole folder. */
export interface Move {
  from: string;
  to: string;
  /** Where it is today, which is not `from` if the command has moved it before. */
  origin: string;
}

/** All that following one command has turned up. */
export class Trace {
  readonly effects: Effect[] = [];
  readonly invocations: Invocation[] = [];
  /** The scripts and lists that were read, by path. */
  readonly inputs = new Map<string, string>();
  /** Why holes appeared, to explain any unknown effect that they lead to. */
  readonly blindSpots = new Set<string>();
  readonly cluster: ClusterCalls = { changes: [], departures: new Set() };
  readonly previewable: Previewable[] = [];
  /** Changes to the content or mode of a file that has other names (hard links). */
  readonly sharedChanges: { effect: EffectOf<"change">; node: Node }[] = [];
  /** In the order in which they happen. What the command itself made is left out. */
  readonly moves: Move[] = [];
  /** Where the arguments of programs led, for the files that those change. */
  readonly operands: { by: Invocation; word: string; cwd: string; path: string }[] = [];
  /** Where the latest listing looked: the scope of an action that it feeds nothing. */
  lastListed: string[] = [];
  /** How many times the command may have left early, which puts all that follows in doubt. */
  earlyExits = 0;
  /** Whether it has waited or acted unseen, after which a test may find other files than today's. */
  mayFindOtherFiles = false;
  /** Whether it has used `alias` or `enable`, after which even `exit` may mean something else. */
  mayRedefine = false;

  /** The rules name environments, so even a read must say where it goes. */
  needsDestinations = false;
  /** Only a preview has one. */
  watcher?: Watcher = undefined;

  readonly budget: Budget;

  constructor(readonly pass: Pass) {
    this.budget = pass.budget;
  }
}
