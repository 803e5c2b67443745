// What earlier parts of a command have done to git repositories, which git cannot tell us yet.
import type { WalkContext, Branches } from "../../context";

/** No shell variable can have this name. It holds the switch that is known to have succeeded. */
const LAST_SWITCH = "git switch";

export interface RepositoryState {
  /** The branches switched to, in order. A hole is one that is not known. */
  switches: string[];
  /** Settings that were written. A hole is a value that is not known. */
  settings: [key: string, value: string][];
  hasUnknownSettings?: boolean;
  hasNewBranches?: boolean;
}

interface State {
  byFolder: Map<string, RepositoryState>;
  /** The switch that the call just followed makes. */
  pending?: string;
}

const states = new WeakMap<object, State>();

/** `top` is the top folder of the working tree. */
export function stateOf({ disk }: WalkContext, top: string): RepositoryState {
  const state: State = states.get(disk.overlay) ?? { byFolder: new Map() };
  const found = state.byFolder.get(top) ?? { switches: [], settings: [] };
  states.set(disk.overlay, state);
  state.byFolder.set(top, found);
  return found;
}

export function switchTo(at: WalkContext, top: string, branch: string): void {
  const count = stateOf(at, top).switches.push(branch);
  const state = states.get(at.disk.overlay);
  if (state) state.pending = `${count} ${top}`;
}

/** A switch can fail, so only what runs upon its success, as after `&&`, may rely on it. */
export function noteSwitch(outcome: Branches, { disk }: WalkContext): Branches {
  const state = states.get(disk.overlay);
  if (state?.pending === undefined) return outcome;
  const ok = outcome.ok?.fork();
  ok?.set(LAST_SWITCH, [state.pending]);
  state.pending = undefined;
  return { ...outcome, ok };
}

export function isSwitchSure(at: WalkContext, top: string): boolean {
  return at.scope.get(LAST_SWITCH)?.[0] === `${stateOf(at, top).switches.length} ${top}`;
}
