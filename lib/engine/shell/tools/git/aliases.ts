import { inDoubt, type Call } from "../../context";
import { shellNamed } from "../../dialects/shell";
import { HOLE } from "../../holes";
import type { Arguments } from "../../options";
import { simpleCommands } from "../../parse";
import { runScript } from "../../walk/script";
import { noteUnread } from "../spellings";
import { settingsOf, type Repository } from "./repository";
import { topOf } from "./worktree";

/** Git ignores an alias with the name of one of its own commands. These are the usual ones. */
const BUILT_IN = /^(archive|bundle|subtree|format-patch|sparse-checkout|maintenance|repack|help)$/;

/** Follows what a subcommand that Belay does not know stands for. `call` is git as it was started. */
export async function followAlias(
  repository: Repository,
  call: Call,
  { operands }: Arguments,
): Promise<void> {
  const [name = HOLE, ...rest] = operands;
  if (BUILT_IN.test(name)) return;
  const entries = await repository.entries();
  if (!entries) return noteUnread(call, `the git alias ${name}`, `git ${HOLE}`);
  const alias = settingsOf(entries)(`alias.${name}`).at(-1);
  if (alias === undefined) return;
  call.trace.inputs.set(`git alias ${name}`, alias);

  if (alias.startsWith("!")) {
    const scope = call.scope.fork();
    scope.cwd = await topOf(repository.call);
    const script = `${alias.slice(1)} ${rest.length > 0 ? '"$@"' : ""}`;
    await runScript(
      script,
      `the git alias ${name}`,
      ["sh", ...rest],
      inDoubt({ ...call, scope }),
      await shellNamed("sh", call),
    );
  } else {
    const globals = call.args.slice(0, -operands.length);
    const [words = [HOLE]] = simpleCommands(alias);
    await call.engine.invoke(["git", ...globals, ...words, ...rest], inDoubt(call));
  }
}
