// What a tool tells the bans about a call, beyond the words that were typed.
import { idling, type Call, type WalkContext } from "../context";
import { type Effect, LOSSES, type Rewrite } from "../effects";

/** Notes another call that this one amounts to. */
export function spell({ by }: WalkContext, argv: string[]): void {
  if (by) (by.spellings ??= []).push(argv);
}

export function noteRewrites({ by }: WalkContext, rewrites: Rewrite[]): void {
  if (by) by.rewrites = [...(by.rewrites ?? []), ...rewrites];
}

/** Notes commands that the call runs and Belay did not follow. `text` holds them, or is a hole. */
export function noteUnread({ by }: WalkContext, what: string, text: string): void {
  if (by) by.unread = { what, text: [by.unread?.text, text].join("\n") };
}

/**
 * Follows commands for the calls that they make, and leaves out their effects. That suits a reading
 * too rough to say which files change.
 */
export async function followCalls(
  call: Call,
  follow: (at: Call) => Promise<unknown>,
  isGuess: boolean = false,
): Promise<void> {
  const { trace } = call;
  const { effects, invocations, cluster, earlyExits } = trace;
  const before = [effects.length, cluster.changes.length, invocations.length] as const;
  await follow({ ...call, ...idling(call) });
  // An unknown that no further program is behind is a line that could not be read.
  const mayHarm = (it: Effect): boolean =>
    it.kind === "unknown" ? it.by === call.by : isGrave(it);
  if (effects.splice(before[0]).some(mayHarm) && call.by) call.by.hidesHarm = true;
  cluster.changes.length = before[1];
  trace.earlyExits = earlyExits;
  if (isGuess) for (const made of invocations.slice(before[2])) made.isGuess = true;
}

function isGrave(effect: Effect): boolean {
  if (effect.kind === "act") return effect.harm !== undefined;
  return "change" in effect
    ? LOSSES.has(effect.change)
    : /privilege|network|secret/.test(effect.kind);
}
