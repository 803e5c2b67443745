// Calls whose exact effect only the real system knows. The walk notes them, and asks nothing itself.
import type { Call } from "./context";
import { type Invocation, isHarmless } from "./effects";
import type { SqlCall } from "./tools/databases/sql-call";
import type { TerraformCall } from "./tools/terraform-call";

/** What each kind of preview needs to know of its call. */
type Subject = TerraformCall | SqlCall;

export type Previewable<Kind extends Subject["kind"] = Subject["kind"]> = Extract<
  Subject,
  { kind: Kind }
> & {
  by: Invocation;
  /** The folder that it starts in. Like each value of `env`, it may hold a hole. */
  cwd: string;
  /** What the command itself has put in its environment. */
  env: Record<string, string>;
  /** An earlier call may have changed what this one finds. */
  followsChange: boolean;
};

export function notePreviewable(call: Call, subject: Subject): void {
  const { by, scope, trace } = call;
  if (call.idle || !by) return;
  const followsChange = trace.effects.some((it) => it.by && it.by !== by && !isHarmless(it));
  const env = scope.ownEnvironment();
  trace.previewable.push({ ...subject, by, cwd: scope.cwd, env, followsChange });
}

/** Names a call from one check of its command to the next. */
export function keyOfCall({ program, args, elsewhere }: Invocation): string {
  return JSON.stringify([elsewhere, program, ...args]);
}
