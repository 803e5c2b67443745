// Calls whose exact effect only the real system knows. The walk notes them, and asks nothing itself.
import type { Call } from "./context";
import { type Effect, type Invocation, isHarmless } from "./effects";
import type { SqlCall } from "./tools/databases/sql-subject";
import type { GitDrop } from "./tools/git/drops";
import type { SignalCall } from "./tools/processes";
import type { TerraformCall } from "./tools/terraform-call";

/** What each kind of preview needs to know of its call. */
type Subject = TerraformCall | SqlCall | SignalCall | GitDrop;

/** A call, and where it starts. */
interface Site {
  by: Invocation;
  /** Like each value of `env`, it may hold a hole. */
  cwd: string;
  /** What the command itself has put in its environment. */
  env: Record<string, string>;
}

export type Previewable<Kind extends Subject["kind"] = Subject["kind"]> = Extract<
  Subject,
  { kind: Kind }
> &
  Site & {
    /** The calls, such as `ssh`, that take it to another machine or a container. */
    hops?: Site[];
    /** An earlier call may have changed what this one finds. */
    followsChange: boolean;
  };

export function notePreviewable(call: Call, subject: Subject): void {
  const { by, scope, trace } = call;
  if (call.idle || !by) return;
  const followsChange = hasChanged(trace.effects, by);
  const env = scope.ownEnvironment();
  trace.previewable.push({ ...subject, by, cwd: scope.cwd, env, followsChange });
}

/** Takes over those of a command that `call` runs on another machine or in a container. */
export function adoptPreviewable({ by, scope, trace }: Call, inner: Previewable[]): void {
  if (!by || inner.length === 0) return;
  const hop = { by, cwd: scope.cwd, env: scope.ownEnvironment() };
  for (const it of inner) {
    const followsChange = it.followsChange || hasChanged(trace.effects, by);
    trace.previewable.push({ ...it, followsChange, hops: [...(it.hops ?? []), hop] });
  }
}

/** Whether a call other than this one has changed something. */
function hasChanged(effects: Effect[], call: Invocation): boolean {
  return effects.some((it) => it.by && it.by !== call && !isHarmless(it));
}

/** Names a call from one check of its command to the next. */
export function keyOfCall({ program, args, elsewhere }: Invocation): string {
  return JSON.stringify([elsewhere, program, ...args]);
}
