import { emit, unknown, type Call, type Status } from "../context";
import { Disk } from "../files/disk";
import { read, readInput } from "../files/read";
import type { HostFacts } from "../facts";
import { HOLE, showHoles } from "../holes";
import type { Arguments } from "../options";
import { Scope } from "../scope";
import { Output } from "../streams";
import { Trace } from "../trace";
import { runScript } from "../walk/script";
import { OPAQUE, type Family, type Spec } from "./spec";

const SHELL: Spec = {
  flags: "-c -s -e -u -x -v -n -l|--login --norc --noprofile",
  values: "-o",
  ordered: true,
  also: shell,
};
/** A machine about which nothing can be learned. */
const OUT_OF_SIGHT: HostFacts = {
  env: {},
  now: async () => Date.now(),
  stat: async (paths) => paths.map(() => "hidden"),
  names: async (folders) => folders.map(() => "hidden"),
  walk: async () => ({ entries: [], gap: "hidden" }),
  readText: async () => undefined,
  list: async () => ({ output: "", error: "it is on another machine" }),
};

export const SHELLS: Family = {
  "sh bash dash ash": SHELL,
  // Their grammar is close to bash's, which is enough to refuse a command but not to allow one.
  "zsh ksh fish": { ...SHELL, ...OPAQUE },
  ssh: {
    values: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w",
    ordered: true,
    also: async (call, { operands: [host = HOLE, ...command] }) => {
      emit(call, { kind: "network" });
      const script = command.length > 0 ? command.join(" ") : await call.stdin.claim()();
      return runElsewhere(call, script, showHoles(host));
    },
  },
  chroot: {
    ordered: true,
    also: (call, { operands: [root = HOLE, ...command] }) =>
      runElsewhere(call, command.map(quote).join(" "), showHoles(root)),
  },
};

/** A command on another machine has unknown effects, but `forbid` and `confirm` still see it. */
async function runElsewhere(call: Call, script: string, where: string): Promise<Status> {
  unknown(call, `Belay cannot see what the command does on ${where}.`);
  const trace = new Trace();
  const away = { trace, disk: new Disk(OUT_OF_SIGHT), scope: new Scope(HOLE, undefined) };
  await runScript(script, "", ["sh"], { ...call, ...away, stdout: new Output(0) });
  for (const invocation of trace.invocations) call.trace.invocations.push(invocation);
  return "either";
}

async function shell(call: Call, args: Arguments): Promise<Status> {
  const [first, ...rest] = args.operands;
  const options = args.all("-o").map((option) => `set -o ${quote(option)}; `);
  const run = (text: string, what: string, argv: string[]): Promise<Status> =>
    runScript((args.has("-e") ? "set -e; " : "") + options.join("") + text, what, argv, call);

  if (args.has("-c"))
    return run(first ?? "", `the text given to ${call.name}`, rest.length > 0 ? rest : [call.name]);
  if (first === undefined || first === "-" || args.has("-s")) {
    return run(await call.stdin.claim()(), `the script piped to ${call.name}`, [
      call.name,
      ...args.operands,
    ]);
  }
  await read(call, [first], "content");
  if (args.has("-n")) return "either";
  return run(await readInput(call, first), showHoles(first), args.operands);
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
