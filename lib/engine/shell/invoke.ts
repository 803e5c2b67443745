import { noteServer } from "./tools/databases/server";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import {
  callFrom,
  inDoubt,
  print,
  unknown,
  type Call,
  type WalkContext,
  type Status,
} from "./context";
import { describing } from "./described-program";
import { applyDescriptions } from "./descriptions";
import { readsAs, shellNamed } from "./dialects/shell";
import { find } from "./files/locate";
import { read, readInput } from "./files/read";
import { HOLE, isKnown } from "./holes";
import { outputOf } from "./listing";
import { below, nameOf, parentOf } from "./paths";
import { checkForSession, mayStayOpen } from "./sessions";
import { fixed } from "./streams";
import { TOOLS } from "./tools";
import { followRunner, mayHandOn } from "./tools/runners";
import { mayBePlain, plainCall } from "./tools/runners/plain-calls";
import { isSystemFolder } from "./variables";
import { runScript } from "./walk/script";

/** Programs that are run to let time pass. */
const WAITS = /^(sleep|wait|timeout|ping|flock|inotifywait|vmstat|iostat)$/;

const SHELL_SCRIPT =
  /^(?!#!)|^#!\s*(\/usr)?\/bin\/(env\s+)?(?<shell>(ba|da|z)?sh)(\s+-[eux]+)?[ \t]*(\n|$)/;
/** The system's own scripts are tools like any other: they are described, or they are unknown. */
const DISTRIBUTED = /^(\/usr)?\/s?bin\//;
const INIT_SCRIPT = /^\/etc\/(rc\.d\/)?init\.d\/(?<service>\w[^/]*)$/;
/** These only find the real program, through scripts that can take a check's whole time to follow. */
const SHIM = /\/\.(pyenv|rbenv|nodenv|goenv|asdf)\/shims\/[^/]+$/;

/** Reports what starting a program does. */
export async function invoke(argv: string[], from: WalkContext): Promise<Status> {
  const word = argv[0] ?? "";
  const args = argv.slice(1);
  if (!from.trace.budget.admitsCall(from.depth + 1)) {
    print(from, fixed(HOLE));
    return "either";
  }
  if (from.trace.budget.isDueToPause) await yieldToOthers();
  const isSystemTool = !word.includes("/") || isSystemFolder(parentOf(word));
  const name = isSystemTool ? nameOf(word) : word;
  const program = isSystemTool ? name : ((await find(from, word, true))?.path ?? HOLE);
  const by = { program, args, parent: from.by, after: from.passed };
  from.trace.invocations.push(by);
  from.trace.mayFindOtherFiles ||= WAITS.test(name) || args.includes("wait");
  from.trace.mayRedefine ||= name === "alias" || name === "enable";

  const call = callFrom(from, by, name);
  const printed = call.stdout.chunks.length;
  const plain = isSystemTool && mayBePlain(call) ? await plainCall(call) : undefined;
  const tool = plain ?? (isSystemTool ? TOOLS.get(name) : undefined);
  const effectsBefore = call.trace.effects.length;
  const status = await (tool ? tool(call) : runStranger(word, call));
  noteServer(call, effectsBefore);
  if (mayStayOpen(call)) await checkForSession(call);
  if (!plain && mayHandOn(call)) await followRunner(call, effectsBefore);
  // No error, or a rule file would stop loading once Belay learned a tool that it describes.
  const added = call.descriptions.filter((it) => nameOf(it.program) === name && it.does !== "read");
  if (tool && added.length > 0) await applyDescriptions(added, inDoubt(call));
  if (call.stdout.chunks.length === printed)
    print(call, call.trace.watcher?.outputOf?.(call) ?? outputOf(call));
  return status ?? "should-succeed";
}

async function runStranger(word: string, call: Call): Promise<Status> {
  if (!isKnown(word)) {
    unknown(call, "Which program runs is only known once the command runs.");
    return "either";
  }
  const namesakes = call.descriptions.filter(({ program }) => nameOf(program) === nameOf(word));
  const own = await describing(word, namesakes, call);
  const service = serviceOf(word, call);
  if (service !== undefined) {
    const added = own.filter(({ does }) => does !== "read");
    await applyDescriptions(added, inDoubt(call));
    return invoke(["service", service, ...call.args], call);
  }
  const file = word.includes("/") ? word : await onPath(word, call);
  // With `K="kubectl -n shop"`, zsh takes all of `$K` for one program's name, and finds none.
  if (word.includes(" ") && (await isMissing(file, call)) && readsAs(call, "zsh")) return "fails";
  if (file && !DISTRIBUTED.test(file) && !SHIM.test(file)) {
    await read(call, [file], "content");
    const text = await readInput(call, file);
    const script = isKnown(text) && SHELL_SCRIPT.exec(text);
    if (script) {
      // With no `#!` line, bash runs the script itself, and anything else hands it to sh.
      const name = script.groups?.shell;
      const shell = name ? await shellNamed(name, call) : "bash or dash";
      const status = await runScript(text, word, [file, ...call.args], call, shell);
      // A description can only add to what a script is seen to do.
      await applyDescriptions(
        own.filter(({ does }) => does !== "read"),
        inDoubt(call),
      );
      return status;
    }
  }
  // What it is pointed at still counts, so that Belay's own data stays out of its reach.
  await read(
    call,
    call.args.map((arg) => arg.replace(/^-[\w-]*=/, "")),
    "name",
  );
  if (await applyDescriptions(own, call)) return "either";
  unknown(call, `Belay does not know what ${word} does.`);
  // A copy of a known tool is most likely that tool, which may be reason enough to refuse it.
  await applyDescriptions(namesakes, inDoubt(call));
  await TOOLS.get(nameOf(word))?.({ ...inDoubt(call), name: nameOf(word) });
  return "either";
}

/** The service whose init script is called, unless the command has changed that script first. */
function serviceOf(word: string, { by, disk }: Call): string | undefined {
  const path = by?.program ?? HOLE;
  if (!isKnown(path) || disk.overlay.touches(path)) return undefined;
  return (INIT_SCRIPT.exec(word) ?? INIT_SCRIPT.exec(path))?.groups?.service;
}

async function isMissing(file: string | undefined, call: Call): Promise<boolean> {
  if (file === undefined) return true;
  const place = await find(call, file, true);
  return place !== undefined && !place.node && !place.unsure && place.absence !== "hidden";
}

async function onPath(name: string, call: Call): Promise<string | undefined> {
  const folders = (call.scope.get("PATH")?.[0] ?? "").split(":").filter(Boolean);
  for (const folder of folders) {
    const path = below(folder, name);
    if ((await find(call, path, true))?.node?.type === "file") return path;
  }
  return undefined;
}
