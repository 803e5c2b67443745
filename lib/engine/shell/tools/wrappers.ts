import { emit, unknown, type Call, type WalkContext, type Status } from "../context";
import { write } from "../files/change";
import { absolute, find } from "../files/locate";
import { HOLE, isKnown } from "../holes";
import type { Arguments } from "../options";
import { Scope } from "../scope";
import { isSecretVariable } from "../secrets";
import { assign, assignExported } from "../variables";
import { runScript } from "../walk/script";
import { acts, cannotFollow, OPAQUE, type Family, type Spec } from "./spec";

const SAFE_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/** Programs that run another program. */
export const WRAPPERS: Family = {
  "sudo doas": {
    flags:
      "-n|--non-interactive -E|--preserve-env -H|--set-home -S|--stdin -k -i|--login -s|--shell -l|--list -v|--validate",
    values: "-u|--user -g|--group -p|--prompt",
    ordered: true,
    also: sudo,
  },
  "su runuser": {
    flags: "-l|--login -m|-p",
    values: "-c|--command -u|--user -g|--group",
    also: su,
  },
  env: {
    flags: "-i|--ignore-environment -0|--null",
    values: "-u|--unset -C|--chdir -S|--split-string",
    ordered: true,
    also: env,
  },
  printenv: { also: async (call, { operands }) => showEnvironment(call, operands) },
  timeout: wrapper(
    { flags: "--preserve-status --foreground -v|--verbose", values: "-s|--signal -k|--kill-after" },
    1,
  ),
  nice: wrapper({ flags: "-#", values: "-n|--adjustment" }),
  ionice: wrapper({
    flags: "-t|--ignore",
    values: "-c|--class -n|--classdata -p|--pid",
    when: { "-p|--pid": acts("Reprioritizes", "process") },
  }),
  stdbuf: wrapper({ values: "-i|--input -o|--output -e|--error" }),
  time: wrapper({
    flags: "-p -v|--verbose -l",
    values: "-f|--format",
    roles: { "-o|--output": "overwrite" },
  }),
  "nohup busybox chronic builtin": wrapper({}),
  setsid: wrapper({ flags: "-w|--wait -f|--fork" }),
  command: {
    flags: "-p -v|-V",
    ordered: true,
    also: async (call, args) => (args.has("-v") ? "either" : runRest(call, args.operands)),
  },
  flock: {
    flags: "-n|--nonblock -x|-e|--exclusive -s|--shared -o|--close -u|--unlock",
    values: "-w|--wait|--timeout -E",
    ordered: true,
    also: async (call, { operands: [lock = HOLE, ...command] }) => {
      if (command.length === 0) return "either";
      if (!(await find(call, lock, true))?.node) await write(call, lock, "append");
      return runRest(call, command[0] === "-c" ? ["sh", ...command] : command);
    },
  },
  watch: {
    flags: "-d|--differences -t|--no-title -c|--color -x|--exec -g -e -b -p",
    values: "-n|--interval",
    ordered: true,
    also: async (call, args) => {
      const command = args.has("-x") ? args.operands : ["sh", "-c", args.operands.join(" ")];
      // A second round shows whether the first disturbs what the next one lists.
      await runRest(call, command);
      return runRest(call, command);
    },
  },
  "strace ltrace": wrapper({ ...OPAQUE, flags: "-f -c -t -T", values: "-e -p -s -o" }),
};

/** `skipped` operands, such as a duration, come before the command. */
function wrapper(spec: Spec, skipped: number = 0): Spec {
  const also = (call: Call, args: Arguments): Promise<Status> =>
    runRest(call, args.operands.slice(skipped));
  return { flags: "", ordered: true, ...spec, also };
}

async function runRest(at: WalkContext, command: string[]): Promise<Status> {
  if (command.length === 0) return "either";
  const status = await at.engine.invoke(command, at);
  // The wrapper itself can fail.
  return status === "succeeds" ? "should-succeed" : status === "fails" ? "either" : status;
}

/** Another user's environment is not known, and neither is the home folder of a login. */
function asAnotherUser(call: Call, user: string | undefined, logsIn: boolean): Call {
  emit(call, { kind: "privilege" });
  const scope = new Scope(logsIn ? HOLE : call.scope.cwd, undefined);
  scope.set("PATH", [SAFE_PATH]);
  // A listing as root could select what a lesser user's would not.
  const isRoot = user === undefined || user === "root" || user === "#0";
  return { ...call, scope, disk: isRoot ? call.disk.asRoot() : call.disk, elevated: true };
}

async function sudo(call: Call, args: Arguments): Promise<Status | undefined> {
  const at = asAnotherUser(call, args.last("-u"), args.has("-i"));
  if (args.has("-l", "-v")) return "either";
  const command = takeAssignments(at, args.operands);
  if (command.length === 0) return cannotFollow(call);
  // With a shell in between, dollar signs are expanded once more.
  if (args.has("-i", "-s") && command.join("").includes("$")) cannotFollow(call);
  return runRest(at, command);
}

async function su(call: Call, args: Arguments): Promise<Status | undefined> {
  const user = args.last("-u") ?? args.operands.find((word) => word !== "-");
  const at = asAnotherUser(call, user, args.has("-l") || args.operands.includes("-"));
  const script = args.last("-c");
  if (script !== undefined) return runScript(script, `the text given to ${call.name}`, ["sh"], at);
  return args.has("-u") ? runRest(at, args.operands) : cannotFollow(call);
}

async function env(call: Call, args: Arguments): Promise<Status | undefined> {
  const clears = args.has("-i") || args.operands[0] === "-";
  const at = { ...call, scope: clears ? new Scope(call.scope.cwd, {}) : call.scope.child() };
  for (const name of args.all("-u")) assign(at, name, null);
  const folder = args.last("-C");
  if (folder !== undefined) at.scope.cwd = isKnown(folder) ? absolute(call, folder) : HOLE;

  const joined = args.last("-S");
  if (joined !== undefined) unknown(call, "Belay cannot follow env -S exactly.");
  const words = [
    ...(joined?.split(/\s+/) ?? []),
    ...args.operands.filter((word, index) => index > 0 || word !== "-"),
  ];
  const command = takeAssignments(at, words);
  return command.length > 0 ? runRest(at, command) : showEnvironment(call, []);
}

function takeAssignments(at: WalkContext, words: string[]): string[] {
  const start = words.findIndex((word) => !word.includes("="));
  for (const word of words.slice(0, start === -1 ? undefined : start)) {
    const [name = "", value = ""] = word.split(/=(.*)/s);
    assignExported(at, name, value);
  }
  return start === -1 ? [] : words.slice(start);
}

function showEnvironment(call: Call, names: string[]): undefined {
  const showsAll = names.length === 0 || !names.every(isKnown);
  for (const [name, value] of Object.entries(call.disk.facts.env)) {
    const isShown = value !== undefined && (showsAll || names.includes(name));
    if (isShown && isSecretVariable(name, value)) emit(call, { kind: "secret", what: `$${name}` });
  }
}
