import {
  type Call,
  emit,
  inDoubt,
  type Loop,
  type Branches,
  branchesOf,
  type Status,
  subshell,
  unknown,
} from "../context";
import { readsAs } from "../dialects/shell";
import { read, readInput } from "../files/read";
import { HOLE, isKnown, showHoles } from "../holes";
import { mergeAll, type Scope } from "../scope";
import { changeFolder } from "./cd";
import { declare, readLine, readLines, unset } from "./declarations";
import { evaluate } from "./script";

/** No result means that it succeeds. */
type Builtin = (call: Call) => Promise<Branches | Status | undefined>;

const SHORT_OPTIONS: Record<string, string> = {
  e: "errexit",
  f: "noglob",
  u: "nounset",
  x: "xtrace",
  v: "verbose",
  E: "errtrace",
};
const FOLLOWED_OPTIONS = [...Object.values(SHORT_OPTIONS), "pipefail", "nullglob", "dotglob"];

/** The commands that change the shell itself. */
export const BUILTINS = new Map<string, Builtin>(
  Object.entries({
    cd: changeFolder,
    pushd: changeFolder,
    popd: changeFolder,
    export: declare,
    local: declare,
    declare,
    typeset: declare,
    readonly: declare,
    unset,
    read: readLine,
    mapfile: readLines,
    readarray: readLines,
    set,
    shopt,
    shift,
    eval: (call) => evaluate(call.args.join(" "), "the text given to eval", call),
    source,
    ".": source,
    trap,
    exec,
    exit: async (call) => leave(call, []),
    return: async (call) => leave(call, call.frame?.returned),
    break: async (call) => jump(call, loopLeftBy(call)?.broke),
    continue: async (call) => jump(call, loopLeftBy(call)?.continued),
  } satisfies Record<string, Builtin>),
);

/** `break 2` leaves two loops, or as many as there are. */
function loopLeftBy(call: Call): Loop | undefined {
  const [count = "1"] = call.args;
  if (!/^[1-9]\d*$/.test(count) || call.args.length > 1)
    return unknown(call, `Belay cannot follow this ${call.name}.`);
  let { loop } = call;
  for (let left = Number(count); left > 1 && loop?.outer; left -= 1) loop = loop.outer;
  return loop;
}

/** Given anything but one number, some shells complain and carry on. */
function leave(call: Call, to: Scope[] | undefined): Branches {
  const [status = "0", ...others] = call.args;
  const isSound = others.length === 0 && (/^-?\d+$/.test(status) || status === HOLE);
  const left = jump(isSound ? call : inDoubt(call), to);
  return isSound ? left : branchesOf("fails", call.scope);
}

/** `to` collects the scopes that arrive where the jump lands. */
function jump(call: Call, to: Scope[] | undefined): Branches {
  if (call.doubt > 0 && !call.idle) call.trace.earlyExits += 1;
  // With nowhere to land, bash complains and carries on.
  if (!to) return branchesOf("either", call.scope);
  to.push(call.scope.fork());
  return {};
}

async function set(call: Call): Promise<undefined> {
  const words = [...call.args];
  if (words.length === 0) emit(call, { kind: "secret", what: "the shell's variables" });
  while (/^[-+][a-zA-Z]+$/.test(words[0] ?? "")) {
    const [sign, ...letters] = words.shift() ?? "";
    for (const letter of letters) {
      const option = letter === "o" ? words.shift() : (SHORT_OPTIONS[letter] ?? `-${letter}`);
      // To zsh, `-f` is about start-up files, and globs still expand.
      if (letter === "f" && readsAs(call, "zsh")) continue;
      if (option) setOption(call, option, sign === "-");
    }
  }
  if (words.length > 0) call.scope.set("@", /^--?$/.test(words[0] ?? "") ? words.slice(1) : words);
}

async function shopt(call: Call): Promise<Status> {
  const [flag, ...options] = call.args;
  if (!/^-\w*[su]/.test(flag ?? "") && call.args.every(isKnown)) return "either";
  for (const option of options) setOption(call, option, flag?.includes("s") ?? false);
  return "succeeds";
}

function setOption(call: Call, option: string, on: boolean): void {
  if (!FOLLOWED_OPTIONS.includes(option)) {
    unknown(call, `Belay cannot follow the shell option ${showHoles(option)}.`);
  }
  call.scope.options[on ? "add" : "delete"](option);
}

async function shift({ scope, args }: Call): Promise<Status> {
  const [count, words] = [Number(args[0] ?? 1), scope.get("@") ?? []];
  const isOpen = !(count >= 0) || !words.every(isKnown);
  if (!isOpen && count > words.length) return "fails";
  scope.set("@", isOpen ? [HOLE] : words.slice(count));
  return isOpen ? "either" : "succeeds";
}

async function source(call: Call): Promise<Branches> {
  const [file = HOLE, ...args] = call.args;
  await read(call, [file], "content");
  // A bare name is looked for on PATH first.
  if (!file.includes("/")) unknown(call, `Write ./${showHoles(file)} to say which file is meant.`);
  const scope = call.scope.fork();
  if (args.length > 0) scope.set("@", args);
  const frame = { returned: [], locals: new Set<string>() };
  const text = await readInput(call, file);
  const { ok, fail } = await evaluate(text, showHoles(file), { ...call, scope, frame });
  const after = mergeAll([ok, fail, ...frame.returned]);
  if (args.length > 0) after?.restore("@", call.scope);
  return after ? branchesOf("should-succeed", after) : {};
}

async function trap(call: Call): Promise<undefined> {
  const [handler = "", ...signals] = call.args.filter((word) => word !== "--");
  if (signals.length === 0 || /^(-[lp]?)?$/.test(handler)) return;
  unknown(call, "Sets a trap, which runs at a point that Belay cannot know.");
  await evaluate(handler, "the trap", inDoubt(subshell(call)));
}

async function exec(call: Call): Promise<Branches | undefined> {
  if (call.args.length === 0) return undefined;
  await call.engine.invoke(call.args, call);
  // Given only options, or words that come to nothing, it runs no program and the shell goes on.
  const [first = ""] = call.args;
  const mayGoOn = first.startsWith("-") || !isKnown(first) || call.scope.options.has("execfail");
  return mayGoOn ? jump(inDoubt(call), undefined) : jump(call, []);
}
