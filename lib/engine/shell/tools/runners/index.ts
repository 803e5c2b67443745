// Programs that run a project's commands. Each stays as unknown as it was, so following it can only
// add to what a command is seen to do.
import { inDoubt, type Call } from "../../context";
import type { Invocation } from "../../effects";
import { nameOf } from "../../paths";
import { mayBeOtherClient, noteOtherClient } from "../databases/queries";
import { followCalls, spell } from "../spellings";
import { enter, start } from "./environment";
import { followRoughly, hasIntent, noteIntent } from "./intents";
import { interpretedBy, launchOf, startsOthers } from "./launchers";
import { followPackageScripts, PACKAGE_RUNNERS } from "./package-scripts";
import { followTasks, runsTasks } from "./tasks";

/** These put a script on PATH for each program, which hands the same call back to them. */
const VERSION_MANAGER = /^(asdf|rbenv|pyenv|nodenv|mise|rtx)$/;

/** False for most calls, in which `followRunner` would find nothing. */
export function mayHandOn({ name: word, args, by }: Call): boolean {
  const name = runnerNamed(word);
  return (
    by?.program !== name ||
    startsOthers(name) ||
    runsTasks(name) ||
    PACKAGE_RUNNERS.test(name) ||
    hasIntent(name) ||
    mayBeOtherClient(name, args)
  );
}

/** Follows what the call hands on. `before` is how many effects the command had when it began. */
export async function followRunner(call: Call, before: number): Promise<void> {
  const name = runnerNamed(call.name);
  const argv = [name, ...call.args];
  // `node_modules/.bin/prisma` is a link to a file with another name.
  if (call.by && nameOf(call.by.program) !== name) spell(call, argv);
  await noteOtherClient(call);

  const script = interpretedBy(argv);
  const installed = /\bnode_modules\/(?:@[^/]+\/)?([^./][^/]*)\//.exec(script?.[0] ?? "")?.[1];
  if (script && installed) spell(call, script.with(0, installed));
  await noteIntent(call, script && installed ? script.with(0, installed) : (script ?? argv));
  if (script?.[0]?.includes("/")) spell(call, script);
  // A module is not the program of the same name, though a ban on the one means the other too.
  else if (script) await followCalls(call, (at) => start(at, script));
  if (runsTasks(name)) await followRoughly(call, (at) => followTasks(at, name));

  const launch = launchOf(argv);
  if (!launch && !PACKAGE_RUNNERS.test(name)) return;
  if (launch && VERSION_MANAGER.test(name) && isUnderWay(launch.argv, call.by)) return;
  const follow = async (at: Call): Promise<unknown> =>
    launch
      ? start(await enter(at, launch.folder, launch.argv.join(" ")), launch.argv)
      : followPackageScripts(at, name);
  // Where Belay or a rule file describes the call, that account of its effects stands.
  const isUnknown = call.trace.effects.slice(before).some(({ kind }) => kind === "unknown");
  await (isUnknown ? follow(inDoubt(call)) : followCalls(call, follow));
}

function runnerNamed(word: string): string {
  const name = nameOf(word);
  return name === "gmake" ? "make" : name;
}

function isUnderWay(argv: string[], call?: Invocation): boolean {
  if (!call) return false;
  const isSame = [nameOf(call.program), ...call.args].join("\0") === argv.join("\0");
  return isSame || isUnderWay(argv, call.parent);
}
