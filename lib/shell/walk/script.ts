import { inDoubt, statusOf, unknown, type Context, type Outcome, type Status } from "../context";
import { isKnown } from "../holes";
import { parseShell } from "../parse";

/** Follows shell text in the given scope, as `eval` does. */
export async function evaluate(text: string, what: string, at: Context): Promise<Outcome> {
  if (!isKnown(text)) {
    unknown(at, `Belay cannot read ${what}, so it cannot tell what that does.`);
    if (text.length === 1) return { ok: at.scope, fail: at.scope };
  }
  const { statements, error } = parseShell(text);
  if (error) unknown(at, `Belay cannot parse ${what}: ${error}.`);
  return at.engine.walk(statements, error ? inDoubt(at) : at);
}

/** Follows shell text in a new shell. `argv` holds `$0` and the arguments. */
export async function runScript(
  text: string,
  what: string,
  argv: string[],
  at: Context,
): Promise<Status> {
  const scope = at.scope.child();
  scope.set("0", argv.slice(0, 1));
  scope.set("@", argv.slice(1));
  return statusOf(await evaluate(text, what, { ...at, scope, loop: undefined, frame: undefined }));
}
