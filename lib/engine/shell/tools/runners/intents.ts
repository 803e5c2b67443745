// What a program is meant to do, where Belay cannot know all that it does.
import { inDoubt, type Call } from "../../context";
import { migrates, noteMigration } from "../databases/migrations";
import { followCalls } from "../spellings";
import { interpretedBy } from "./launchers";
import { noteRewritten, rewrites } from "./rewriters";

export function hasIntent(name: string): boolean {
  return migrates(name) || rewrites(name);
}

export async function noteIntent(call: Call, argv: string[]): Promise<void> {
  noteMigration(call, argv);
  await noteRewritten(inDoubt(call), argv);
}

/** Like `followCalls`, but keeps the migrations, which depend on no path. */
export async function followRoughly(
  call: Call,
  follow: (at: Call) => Promise<unknown>,
): Promise<void> {
  const before = call.trace.invocations.length;
  await followCalls(call, follow);
  for (const by of call.trace.invocations.slice(before)) {
    const argv = [by.program, ...by.args];
    if (!by.isGuess) noteMigration({ ...call, by }, interpretedBy(argv) ?? argv);
  }
}
