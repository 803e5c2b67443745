import type { Invocation } from "../effects";
import { nameOf } from "../paths";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { messageOf } from "@/lib/base";
import {
  type Branches,
  branchesOf,
  doubtAt,
  emit,
  idling,
  inDoubt,
  print,
  statusOf,
  subshell,
  unknown,
  type WalkContext,
} from "../context";
import { readsAs } from "../dialects/shell";
import { textMatcher } from "../glob";
import { HOLE, isKnown } from "../holes";
import type { Syntax } from "../parse";
import { mergeAll, type Scope } from "../scope";
import { fixed, Input, Output } from "../streams";
import { calculate } from "../words/arithmetic";
import { expandParts, expandPattern, expandText } from "../words/expand";
import { walkCommand } from "./command";
import { walkCondition } from "./conditions";
import { walkArithmeticFor, walkFor, walkWhile } from "./loops";
import { mayNotOpen, redirect } from "./redirects";

type Step = (at: WalkContext) => Promise<Branches>;

/** Follows every way through the statements, reporting what each command on the way does. */
export async function walk(
  statements: readonly Syntax.Statement[],
  from: WalkContext,
): Promise<Branches> {
  let at = { ...from, depth: from.depth + 1 };
  let branches = branchesOf("succeeds", at.scope);
  for (const { command, background } of statements) {
    const isLast = from.depth === 0 && command === statements.at(-1)?.command;
    const isLastPipe = isLast && command.type === "Pipeline";
    const here = isLastPipe === at.isLast ? at : { ...at, isLast: isLastPipe };
    branches = await (background ? walkBackground(command, here) : walkNode(command, here));
    const scope = mergeAll([branches.ok, branches.fail]);
    if (scope) at = scope === at.scope ? at : { ...at, scope };
    else if (branches.unlikely) at = { ...inDoubt(at), scope: branches.unlikely };
    else break;
    // Bash ignores `set -e` in many places, so what follows a failure is still followed.
    if (at.scope.options.has("errexit") && branches.expected !== true) at = inDoubt(at);
  }
  return branches;
}

/** A step that cannot be followed, as when the host fails, must not hide the steps after it. */
export async function survive(at: WalkContext, step: () => Promise<Branches>): Promise<Branches> {
  try {
    return await step();
  } catch (error) {
    const why = `Belay could not finish checking: ${messageOf(error)}.`;
    emit(at, { kind: "unknown", why, unseen: true });
    return skip(at);
  }
}

function skip(at: WalkContext): Branches {
  print(at, fixed(HOLE));
  return branchesOf("either", at.scope);
}

async function walkNode(node: Syntax.Statement["command"], at: WalkContext): Promise<Branches> {
  if (!at.trace.budget.admitsPart(node, at.depth, at.isLate ?? false)) return skip(at);
  if (at.trace.budget.isDueToPause) await yieldToOthers();
  const since = at.trace.effects.length;
  const branches = await survive(at, () =>
    node.type === "Command" ? walkCommand(node, at) : walkCompound(node, at),
  );
  if (at.trace.watcher) await at.trace.watcher.ended?.(at, since);
  return branches;
}

async function walkCompound(
  node: Exclude<Syntax.Statement["command"], Syntax.Command>,
  at: WalkContext,
): Promise<Branches> {
  switch (node.type) {
    case "AndOr":
      return walkAndOr(node, at);
    case "Pipeline":
      return walkPipeline(node, at);
    case "Redirected": {
      const unopened = node.redirects.some(mayNotOpen) ? at.scope.fork() : undefined;
      const branches = await walkNode(node.command, await redirect(node.redirects, at));
      return { ...branches, fail: branches.fail ?? unopened };
    }
    case "BraceGroup":
      return walk(node.body.commands, at);
    case "Subshell":
      return branchesOf(statusOf(await walk(node.body.commands, subshell(at))), at.scope);
    case "If":
      return walkIf([node, ...node.elif], node.else, at);
    case "Case":
      return walkCase(node, at);
    case "For":
    case "Select":
      return walkFor(node, at);
    case "ArithmeticFor":
      return walkArithmeticFor(node, at);
    case "While":
      return walkWhile(node, at);
    case "TestCommand":
      return branchesOf(await walkCondition(node.expression, at), at.scope);
    case "ArithmeticCommand": {
      const value = await calculate(node.expression, at, expandParts);
      return branchesOf(Number.isNaN(value) ? "either" : value ? "succeeds" : "fails", at.scope);
    }
    case "Function":
      at.scope.functions.set(node.name.value, node);
      return branchesOf("succeeds", at.scope);
    case "Coproc":
      unknown(at, "Belay cannot follow a coprocess.");
      if (node.body.type === "CompoundList") await walk(node.body.commands, subshell(at));
      else await walkNode(node.body, subshell(at));
      return branchesOf("either", at.scope);
  }
}

async function walkBackground(
  node: Syntax.Statement["command"],
  at: WalkContext,
): Promise<Branches> {
  const before = at.trace.effects.length;
  await walkNode(node, { ...subshell(at), stdin: new Input(fixed("")) });
  if (at.trace.effects.slice(before).some(({ kind }) => kind === "change" || kind === "aim")) {
    unknown(at, "Changes files in the background, so the order of events is not known.");
  }
  return branchesOf("succeeds", at.scope);
}

/** Follows the step that runs when `condition` succeeds, or when it fails. */
async function branch(
  condition: Branches,
  on: boolean,
  at: WalkContext,
  step: Step,
): Promise<Branches> {
  const [taken, other] = on ? [condition.ok, condition.fail] : [condition.fail, condition.ok];
  if (taken)
    return step({ ...(condition.expected === on ? at : inDoubt(at)), scope: taken.fork() });
  if (other) await step(idling({ ...at, scope: other }));
  return {};
}

/** Either of two ways, where `condition` chooses the first by succeeding. */
function join(condition: Branches, first: Branches, second: Branches): Branches {
  const agreed = first.expected === second.expected ? first.expected : undefined;
  const chosen = condition.expected ? first.expected : second.expected;
  return {
    ok: mergeAll([first.ok, second.ok]),
    fail: mergeAll([first.fail, second.fail]),
    expected: condition.expected === undefined ? agreed : chosen,
    unlikely: condition.unlikely ?? first.unlikely ?? second.unlikely,
  };
}

async function walkAndOr(
  { commands, operators }: Syntax.AndOr,
  at: WalkContext,
): Promise<Branches> {
  let left = branchesOf("succeeds", at.scope);
  let { passed } = at;
  for (const [index, command] of commands.entries()) {
    const isAnd = operators[index - 1] !== "||";
    if (!isAnd) passed = at.passed;
    const before = at.trace.invocations.length;
    const right = await branch(left, isAnd, { ...at, passed }, (here) => walkNode(command, here));
    if (isAnd) passed = [...(passed ?? []), ...decidingCalls(command, at, before)];
    left = isAnd
      ? join(left, right, { fail: left.fail, expected: false })
      : join(left, { ok: left.ok, expected: true }, right);
  }
  return left;
}

/** The call whose status is that of a simple command, with the wrappers around it, such as `sudo`. */
function decidingCalls(
  node: Syntax.Statement["command"],
  at: WalkContext,
  from: number,
): Invocation[] {
  const command = node.type === "Redirected" ? node.command : node;
  if (command.type !== "Command") return [];
  const calls = at.trace.invocations.slice(from);
  const outer = calls.findLast(({ parent }) => parent === at.by);
  // A function's or a substitution's calls are made here too, and their status may be dropped.
  if (!outer || nameOf(outer.program) !== nameOf(command.name?.value ?? "")) return [];
  const isWrapped = ({ program, args }: Invocation): boolean =>
    nameOf(outer.args.at(-args.length - 1) ?? "") === nameOf(program);
  return [outer, ...calls.slice(calls.indexOf(outer) + 1).filter(isWrapped)];
}

async function walkIf(
  [first, ...rest]: (Syntax.If | Syntax.Elif)[],
  otherwise: Syntax.CompoundList | undefined,
  at: WalkContext,
): Promise<Branches> {
  if (!first) return walk(otherwise?.commands ?? [], at);
  const before = at.trace.invocations.length;
  const condition = await walk(first.clause.commands, at);
  const last = first.clause.commands.at(-1);
  const checks = last && !last.background ? decidingCalls(last.command, at, before) : [];
  const passed = [...(at.passed ?? []), ...checks];
  const then = await branch(condition, true, { ...at, passed }, (here) =>
    walk(first.then.commands, here),
  );
  return join(
    condition,
    then,
    await branch(condition, false, at, (it) => walkIf(rest, otherwise, it)),
  );
}

async function walkCase(node: Syntax.Case, at: WalkContext): Promise<Branches> {
  const word = await expandText(node.word, at);
  let isOpen = !isKnown(word) || node.items.some(({ terminator = ";;" }) => terminator !== ";;");
  let matched: Branches | undefined;
  let scope = at.scope;
  for (const item of node.items) {
    const patterns: string[] = [];
    for (const pattern of item.pattern) patterns.push(await expandPattern(pattern, at));
    isOpen ||= !matched && patterns.join("").includes(HOLE);
    if (isOpen) {
      const { ok, fail } = await walk(item.body.commands, { ...inDoubt(at), scope: scope.fork() });
      scope = mergeAll([scope, ok, fail]) ?? scope;
    } else if (!matched && patterns.some((pattern) => textMatcher(pattern).test(word))) {
      matched = await walk(item.body.commands, at);
    } else {
      await walk(item.body.commands, idling(at));
    }
  }
  return matched ?? branchesOf(isOpen ? "either" : "succeeds", scope);
}

/** zsh runs the last stage in the shell itself, so `… | read dir` and `… | cd` last. */
function scopeAfterPipeline(last: Branches, at: WalkContext): Scope {
  const after = mergeAll([last.ok, last.fail]);
  return after && !at.isLast && !after.equals(at.scope) && readsAs(at, "zsh") ? after : at.scope;
}

async function walkPipeline(node: Syntax.Pipeline, at: WalkContext): Promise<Branches> {
  const [only] = node.commands;
  let branches = branchesOf("succeeds", at.scope);
  if (only && node.commands.length === 1) {
    branches = await walkNode(only, at);
  } else {
    let { stdin } = at;
    let allExpected = true;
    for (const [index, command] of node.commands.entries()) {
      const stdout = index === node.commands.length - 1 ? at.stdout : new Output(doubtAt(at));
      const redirects = "redirects" in command ? command.redirects : [];
      const feeds = stdout !== at.stdout;
      const pipes = { stdin, stdout, stage: { redirects, isFed: index > 0, feeds } };
      const stage = await walkNode(command, { ...subshell(at), ...pipes });
      const scope = feeds ? at.scope : scopeAfterPipeline(stage, at);
      allExpected &&= stage.expected === true;
      const isMasked = !allExpected && at.scope.options.has("pipefail");
      branches = branchesOf(isMasked ? "either" : statusOf(stage), scope);
      stdin = new Input(stdout.text);
    }
  }
  if (node.prefixes.filter(({ type }) => type === "Negation").length % 2 === 0) return branches;
  const { ok, fail, expected } = branches;
  return {
    ...branches,
    ok: fail,
    fail: ok,
    expected: expected === undefined ? undefined : !expected,
  };
}
