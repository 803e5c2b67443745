import {
  inDoubt,
  statusOf,
  unknown,
  type WalkContext,
  type Branches,
  type Status,
} from "../context";
import { parseAs } from "../dialects/respell";
import type { Shell } from "../dialects/shell";
import { isKnown } from "../holes";
import { LIMITS } from "../limits";
import type { Syntax } from "../parse";
import { mergeAll } from "../scope";

/** Follows shell text in the given scope, as `eval` does. */
export async function evaluate(text: string, what: string, at: WalkContext): Promise<Branches> {
  if (!isKnown(text)) {
    unknown(at, `Belay cannot read ${what}, so it cannot tell what that does.`);
    if (text.length === 1) return { ok: at.scope, fail: at.scope };
  }
  const { budget } = at.trace;
  if (!budget.admitsScript(text)) return { ok: at.scope, fail: at.scope };
  const here = budget.isSpent === at.isLate ? at : { ...at, isLate: budget.isSpent };

  const { parsed, text: read } = parseAs(text, at);
  const { statements, error, nesting, isTooDeep = false } = parsed;
  if (text.length > LIMITS.characters.most) budget.pass("characters");
  if (nesting > LIMITS.nesting.most) budget.pass("nesting");
  budget.hasSkippedText ||= isTooDeep;
  if (!error) return await at.engine.walk(statements, here);

  unknown(at, `Belay cannot parse ${what}: ${error}.`);
  const branches = await at.engine.walk(statements, inDoubt(here));
  const scope = mergeAll([branches.ok, branches.fail]) ?? at.scope;
  for (const rest of droppedCommands(read, statements)) {
    await evaluate(rest, what, { ...inDoubt(at), scope, depth: at.depth + 1 });
  }
  // A shell runs nothing of a line that it cannot parse, not even an `exit`.
  return { ...branches, fail: branches.fail ?? scope };
}

/** The parser may drop the commands that follow a mistake, which another shell would still run. */
function droppedCommands(text: string, statements: readonly Syntax.Statement[]): string[] {
  return [{ end: 0 }, ...statements].flatMap(({ end }, index) => {
    const gap = text.slice(end, statements[index]?.pos);
    return /^\s*[^\s;&|#][^;&|\n]*[;&|\n]+\s*(\S.*)/s.exec(gap)?.[1] ?? [];
  });
}

/** Follows shell text in a new shell, by default a login shell. `argv` holds `$0` and the arguments. */
export async function runScript(
  text: string,
  what: string,
  argv: string[],
  at: WalkContext,
  shell: Shell = "bash or zsh",
): Promise<Status> {
  const scope = at.scope.child();
  scope.set("0", argv.slice(0, 1));
  scope.set("@", argv.slice(1));
  return statusOf(
    await evaluate(text, what, { ...at, scope, shell, loop: undefined, frame: undefined }),
  );
}
