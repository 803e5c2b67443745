import type { Shell } from "./dialects/shell";
import type { EffectBody, Invocation, Target } from "./effects";
import type { Disk } from "./files/disk";
import { HOLE } from "./holes";
import type { Syntax } from "./parse";
import type { Scope } from "./scope";
import { fixed, Input, Output, type Text } from "./streams";
import type { Trace } from "./trace";

/** The scope after success and after failure. A side that cannot happen is missing. */
export interface Branches {
  ok?: Scope;
  fail?: Scope;
  /** Whether it succeeds if nothing goes wrong. Missing if that depends on what it finds. */
  expected?: boolean;
  /** A success that only today's disk rules out. It is followed if no other way goes on. */
  unlikely?: Scope;
}

export type Status = "succeeds" | "fails" | "should-succeed" | "either";

/** The recursive entry points, handed down so that no module needs to import its caller. */
export interface Engine {
  walk(statements: readonly Syntax.Statement[], at: WalkContext): Promise<Branches>;
  invoke(argv: string[], at: WalkContext): Promise<Status>;
}

/** What a rule file says that one subcommand of the user's own program does. */
export interface ToolDescription {
  /** A bare name or an absolute path. */
  program: string;
  /** The arguments that a call starts with. */
  words: string[];
  does: "read" | "change" | "destroy";
  /** What further words are. Without it, there are none. */
  operands?: "files" | "text" | Target["kind"];
  /** One that ends in `=` takes a value. */
  options: string[];
}

/** Collects the scopes that `break` and `continue` leave a round with. */
export interface Loop {
  broke: Scope[];
  continued: Scope[];
  outer?: Loop;
}

/** A point in the command being followed. */
export interface WalkContext {
  engine: Engine;
  descriptions: ToolDescription[];
  trace: Trace;
  disk: Disk;
  scope: Scope;
  shell: Shell;
  stdin: Input;
  stdout: Output;
  depth: number;
  /** How many undecided conditions this point lies behind. */
  doubt: number;
  /** This point is not reached today. It is followed only to learn what it aims at. */
  idle: boolean;
  /** Runs as another user, who may see what Belay cannot. */
  elevated: boolean;
  /** This point is in a script that was opened past a limit. */
  isLate?: boolean;
  /** This point is the pipeline that ends the command, so nothing sees what it leaves. */
  isLast?: boolean;
  /** The redirects of the pipeline stage that this point is in, and the pipes that it has. */
  stage?: { redirects: readonly Syntax.Redirection[]; isFed: boolean; feeds: boolean };
  by?: Invocation;
  /** The calls that must have succeeded, by `&&`, for this point to be reached. */
  passed?: Invocation[];
  loop?: Loop;
  /** The function or sourced file that `return` leaves. */
  frame?: { returned: Scope[]; locals: Set<string> };
}

export interface Call extends WalkContext {
  name: string;
  args: string[];
}

/** Reports what one call of a program does. No status means that it should succeed. */
export type Tool = (call: Call) => Promise<Status | undefined>;

/** Field by field, which is much faster than a spread and gives every tool's call one shape. */
export function callFrom(at: WalkContext, by: Invocation, name: string): Call {
  return {
    engine: at.engine,
    descriptions: at.descriptions,
    trace: at.trace,
    disk: at.disk,
    scope: at.scope,
    shell: at.shell,
    stdin: at.stdin,
    stdout: at.stdout,
    depth: at.depth + 1,
    doubt: at.doubt,
    idle: at.idle,
    elevated: at.elevated,
    name,
    args: by.args,
    by,
    stage: at.stage,
    isLast: at.isLast,
    isLate: at.isLate,
    passed: at.passed,
    loop: at.loop,
    frame: at.frame,
  } satisfies Record<keyof Call, unknown>;
}

export function emit(at: WalkContext, effect: EffectBody): void {
  const isHarmless = effect.kind === "read" || (effect.kind === "unknown" && effect.minor);
  if (!(at.idle && isHarmless)) at.trace.effects.push({ ...effect, by: at.by });
  const actsUnseen = effect.kind === "act" || effect.kind === "unknown";
  at.trace.mayFindOtherFiles ||= actsUnseen && !isHarmless && !at.idle;
}

export function unknown(at: WalkContext, why: string): undefined {
  emit(at, { kind: "unknown", why });
}

export function doubtAt(at: WalkContext): number {
  return at.doubt + at.trace.earlyExits;
}

export function print(at: WalkContext, text: Text): void {
  at.stdout.chunks.push(doubtAt(at) > at.stdout.doubt ? fixed(HOLE) : text);
}

export function inDoubt<At extends WalkContext>(at: At): At {
  return { ...at, doubt: at.doubt + 1 };
}

/** A copy of the context whose steps leave no mark on the rest of the command. */
export function idling(at: WalkContext, input: string = HOLE): WalkContext {
  const streams = { stdin: new Input(fixed(input)), stdout: new Output(0) };
  return { ...subshell(at), ...streams, idle: true };
}

export function subshell(at: WalkContext): WalkContext {
  return { ...at, scope: at.scope.fork(), loop: undefined, frame: undefined };
}

export function branchesOf(status: Status, scope: Scope): Branches {
  if (status === "succeeds") return { ok: scope, expected: true };
  if (status === "fails") return { fail: scope, expected: false };
  return { ok: scope, fail: scope, expected: status === "either" ? undefined : true };
}

/** The status of a child shell, which `exit` may have ended in any way. */
export function statusOf({ expected }: Branches): Status {
  return expected ? "should-succeed" : "either";
}
