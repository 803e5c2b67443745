import { idling, inDoubt, branchesOf, type WalkContext, type Branches } from "../context";
import { HOLE, isKnown } from "../holes";
import type { Syntax } from "../parse";
import { followRounds } from "../rounds";
import { mergeAll, type Scope } from "../scope";
import { assign } from "../variables";
import { calculate } from "../words/arithmetic";
import { expandParts, expandWords } from "../words/expand";

/** A loop that reads no input is followed round by round this far, and then as a whole. */
const MAX_COUNTED_ROUNDS = 200;

interface Loop {
  /** `ok` enters the body and `fail` leaves the loop. */
  test(at: WalkContext): Promise<Branches>;
  body: Syntax.CompoundList;
  afterRound?(at: WalkContext): Promise<unknown>;
}

export async function walkFor(
  node: Syntax.For | Syntax.Select,
  at: WalkContext,
): Promise<Branches> {
  const name = node.name.value;
  const words = node.wordlist ? await expandWords(node.wordlist, at) : (at.scope.get("@") ?? []);
  for (const aim of words.length === 0 ? standIns(at) : []) {
    const idle = idling(at);
    assign(idle, name, [aim]);
    await at.engine.walk(node.body.commands, idle);
  }

  const exits: (Scope | undefined)[] = [];
  let scope: Scope | undefined = at.scope.fork();
  await followRounds(at, words.filter(isKnown), async (word) => {
    if (!scope) return;
    assign({ ...at, scope }, name, [word]);
    scope = await round(node.body, { ...at, scope }, exits);
  });
  exits.push(scope);
  if (node.type === "For" && words.every(isKnown)) return leave(exits);

  const test = async (here: WalkContext): Promise<Branches> => {
    assign(here, name, [HOLE]);
    return branchesOf("either", here.scope);
  };
  return repeat(
    { test, body: node.body },
    { ...at, scope: mergeAll([at.scope, ...exits]) ?? at.scope },
  );
}

export function walkWhile(node: Syntax.While, at: WalkContext): Promise<Branches> {
  const test = async (here: WalkContext): Promise<Branches> => {
    const branches = await at.engine.walk(node.clause.commands, here);
    return node.kind === "while" ? branches : { ok: branches.fail, fail: branches.ok };
  };
  return repeat({ test, body: node.body }, at);
}

export async function walkArithmeticFor(
  node: Syntax.ArithmeticFor,
  at: WalkContext,
): Promise<Branches> {
  await calculate(node.initialize, at, expandParts);
  const test = async (here: WalkContext): Promise<Branches> => {
    const value = await calculate(node.test, here, expandParts);
    return branchesOf(Number.isNaN(value) ? "either" : value ? "succeeds" : "fails", here.scope);
  };
  const afterRound = (here: WalkContext): Promise<number> =>
    calculate(node.update, here, expandParts);
  return repeat({ test, body: node.body, afterRound }, at);
}

/** Paths to stand in for a list that is empty today, to learn what its consumer aims at. */
export function standIns(at: WalkContext): string[] {
  return at.trace.lastListed.length > 0 ? at.trace.lastListed : [HOLE];
}

/** Follows rounds one by one while the test is decided, then until nothing more is learned. */
async function repeat(loop: Loop, from: WalkContext): Promise<Branches> {
  const exits: (Scope | undefined)[] = [];
  let at = from;
  let openRounds = 0;
  for (let count = 0; ; count += 1) {
    const offset = at.stdin.offset;
    const jumps = { broke: [], continued: [], outer: at.loop };
    const { ok, fail } = await loop.test({ ...at, scope: at.scope.fork(), loop: jumps });
    // A `break` in the test leaves this loop too. After a `continue` there, a later test may.
    exits.push(fail?.fork(), ...jumps.broke, ...jumps.continued);
    if (!ok && count === 0) await idleRounds(loop, at);
    if (!ok) break;

    const isEndless = at.stdin.offset === offset && count >= MAX_COUNTED_ROUNDS;
    // Something outside the command ends such a loop, so what follows it still runs.
    if (isEndless) {
      at.trace.mayFindOtherFiles = true;
      exits.push(ok.fork());
    }
    if (fail || isEndless || openRounds > 0) openRounds += 1;
    if (openRounds === 1) at = inDoubt(at);
    const after = await round(loop.body, { ...at, scope: ok }, exits);
    if (!after) break;
    await loop.afterRound?.({ ...at, scope: after });

    const scope = openRounds > 0 ? at.scope.merge(after) : after;
    // A second round shows whether the first disturbs what the next one lists.
    if (openRounds > 1 && scope.equals(at.scope)) break;
    at = { ...at, scope };
    if (!at.trace.budget.mayRepeat) return leave([...exits, scope]);
  }
  return leave(exits);
}

async function idleRounds(loop: Loop, at: WalkContext): Promise<void> {
  for (const aim of standIns(at)) {
    const idle = idling(at, aim);
    const { ok, fail } = await loop.test(idle);
    await at.engine.walk(loop.body.commands, { ...idle, scope: ok ?? fail ?? idle.scope });
  }
}

async function round(
  body: Syntax.CompoundList,
  at: WalkContext,
  exits: (Scope | undefined)[],
): Promise<Scope | undefined> {
  const loop = { broke: [], continued: [], outer: at.loop };
  const { ok, fail } = await at.engine.walk(body.commands, { ...at, loop });
  exits.push(...loop.broke);
  return mergeAll([ok, fail, ...loop.continued]);
}

function leave(exits: (Scope | undefined)[]): Branches {
  const scope = mergeAll(exits);
  return scope ? branchesOf("should-succeed", scope) : {};
}
