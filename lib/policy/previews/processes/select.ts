// Which processes a call of kill, pkill or killall picks, by each program's own rules.
import { constants } from "node:os";
import { escapeRegExp } from "@/lib/base";
import {
  type Invocation,
  isKnown,
  nameOf,
  parseArguments,
  type Watcher,
  HOLE,
} from "@/lib/engine/shell";
import { CannotLook, type Processes, type Running } from "./look";

/** The kernel keeps no more of a process's name. */
const NAME_LENGTH = 15;
const MATCHING = {
  flags: "-f|--full -x|--exact -i|--ignore-case -n|--newest -o|--oldest",
  values:
    "-u|--euid -U|--uid -g|--pgroup -G|--group -P|--parent -s|--session -t|--terminal -O|--older -r|--runstates",
};
const PKILL = {
  flags: `${MATCHING.flags} -e|--echo -c|--count`,
  values: `${MATCHING.values} --signal`,
};
const KILLALL = {
  flags: "-r|--regexp -I|--ignore-case -q|--quiet -v|--verbose -w|--wait",
  values: "-s|--signal -u|--user",
};
const PIDOF = { flags: "-s|--single-shot -x" };
const UNKNOWN_TARGET = "its target is only known once the command runs";

export interface Selection {
  /** Without its "SIG". */
  signal: string;
  processes: Running[];
}

export async function select({ program, args }: Invocation, look: Processes): Promise<Selection> {
  if (!args.every(isKnown)) throw new CannotLook(UNKNOWN_TARGET);
  if (program === "kill") return byPid(args, look);
  const at = args.findIndex((it) => it.startsWith("-") && signalNamed(it.slice(1)));
  const words = at === -1 ? args : args.toSpliced(at, 1);
  const { signal = args[at]?.slice(1), processes } = await (
    program === "pkill" ? byPattern : byName
  )(words, look);
  return { signal: signalNamed(signal ?? "TERM") ?? String(signal), processes };
}

async function byPid(args: string[], look: Processes): Promise<Selection> {
  const [first = "", second = ""] = args;
  const isNamed = /^(-s|-n|--signal)$/.test(first);
  const isGiven = isNamed || /^-(?!-$)/.test(first);
  const signal = signalNamed(isNamed ? second : isGiven ? first.slice(1) : "TERM");
  const targets = args.slice(Number(isNamed) + Number(isGiven)).filter((it) => it !== "--");
  if (targets.includes("-1"))
    throw new CannotLook("-1 means every process that its user may signal");
  const odd = signal ? targets.find((it) => !/^-?[1-9]\d*$/.test(it)) : first;
  if (!signal || odd !== undefined)
    throw new CannotLook(`Belay cannot tell what "${odd}" means to it`);

  const numbers = targets.map(Number);
  const groups = numbers.filter((it) => it < 0).map(Math.abs);
  const members = groups.length > 0 ? await look.matching(["pgrep", "-g", groups.join()]) : [];
  return {
    signal,
    processes: [...(await look.withPids(numbers.filter((it) => it > 0))), ...members],
  };
}

type Picked = Partial<Selection> & Pick<Selection, "processes">;

async function byPattern(words: string[], look: Processes): Promise<Picked> {
  const args = parseClosed(words, PKILL);
  const options = args.options.filter(({ name }) => !/^(-e|-c|--signal)$/.test(name));
  // Group 0 and session 0 are the caller's own.
  if (options.some(({ name, value = "" }) => /^-[gs]$/.test(name) && /\b0\b/.test(value)))
    throw new CannotLook(UNKNOWN_TARGET);
  const given = options.flatMap(({ name, value }) => (value === undefined ? name : [name, value]));
  const processes = await look.matching(["pgrep", ...given, "--", ...args.operands]);
  return { signal: args.last("--signal"), processes };
}

async function byName(words: string[], look: Processes): Promise<Picked> {
  const args = parseClosed(words, KILLALL);
  const isRegex = args.has("-r");
  if (!isRegex && args.operands.some((it) => it.includes("/")))
    throw new CannotLook("Belay does not match processes by their program's file");
  const user = args.last("-u");
  const pgrep = ["pgrep", ...(args.has("-I") ? ["-i"] : []), ...(user ? ["-U", user] : [])];
  const processes = args.operands.length === 0 ? await look.matching(pgrep) : [];
  for (const name of args.operands) {
    const pattern = isRegex ? name : `^${escapeRegExp(name.slice(0, NAME_LENGTH))}$`;
    const found = await look.matching([...pgrep, "--", pattern]);
    processes.push(...found.filter((it) => isRegex || mayBeNamed(it, name)));
  }
  return { signal: args.last("-s"), processes };
}

/** Where a name was cut short, killall looks for the whole of it in the command line. */
function mayBeNamed({ name, commandLine }: Running, wanted: string): boolean {
  if (name.length < NAME_LENGTH) return true;
  const whole = commandLine
    .split(" ")
    .map(nameOf)
    .find((it) => it.startsWith(name));
  return whole === undefined || whole.toLowerCase() === wanted.toLowerCase();
}

/** Lets the walk see what pgrep and pidof print, so that it can follow pids into a `kill`. */
export function answerLookups(look: Processes): Watcher {
  return {
    outputOf({ name, args }) {
      if (!/^(pgrep|pidof)$/.test(name) || !args.every(isKnown)) return undefined;
      return async () => {
        try {
          if (name === "pidof") parseClosed(args, PIDOF);
          else parseClosed(args, MATCHING);
          const found = await (name === "pgrep"
            ? byPattern(args, look).then((it) => it.processes)
            : look.matching([name, ...args]));
          const pids = found.map(({ pid }) => pid);
          return pids.length === 0 ? "" : `${pids.join(name === "pgrep" ? "\n" : " ")}\n`;
        } catch (error) {
          if (error instanceof CannotLook) return HOLE;
          throw error;
        }
      };
    },
  };
}

function parseClosed(
  ...given: Parameters<typeof parseArguments>
): ReturnType<typeof parseArguments> {
  const args = parseArguments(...given);
  if (args.strangers.length > 0)
    throw new CannotLook(`Belay does not know its option ${args.strangers[0]}`);
  return args;
}

function signalNamed(word: string): string | undefined {
  const wanted = word.toUpperCase().replace(/^SIG/, "");
  const known = Object.entries(constants.signals).find(
    ([name, number]) => name === `SIG${wanted}` || String(number) === wanted,
  );
  return known?.[0].slice(3) ?? (/^(\d+|RTM(IN|AX)([+-]\d+)?)$/.test(wanted) ? wanted : undefined);
}
