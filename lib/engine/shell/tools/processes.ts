import { emit, type Call } from "../context";
import { notePreviewable } from "../previewable";
import { perform, target } from "./perform";
import { acts, cannotFollow, OPAQUE, REPORTS, runSpec, type Family } from "./spec";

/** Signals that ask a daemon to reload or reopen its logs. */
const GENTLE_SIGNAL = /^(--signal=|-)?(SIG)?(HUP|USR[12]|CONT)$|^-1$/i;

const SIGNAL_OPTION = /^-(\d|[A-Z]{3}|s$|-signal|sig|(kill|term|int|quit|stop|abrt|hup|usr\d)$)/;

/** A call of `kill`, `pkill` or `killall`. */
export interface SignalCall {
  kind: "signal";
  /** It asks a daemon to reload, and ends nothing. */
  isGentle: boolean;
}

export const PROCESSES: Family = {
  "top htop pstree pidstat pmap pwdx lsof jobs wait iotop prtstat": REPORTS,
  "pgrep pidof": { answers: true },
  ps: {
    values: "-o|--format -O -p|--pid -u|--user -U -C -g -G -t --sort --ppid",
    also: async (call, { operands }): Promise<undefined> => {
      // A BSD option may have a value of its own, as in `ps axo user`.
      const isOption = (at: number): boolean => !/^[a-zA-Z]*[oOkpUt]$/.test(operands[at - 1] ?? "");
      const showsEnvironment =
        operands.some((word, at) => isOption(at) && /^[a-zA-Z]*e[a-zA-Z]*$/.test(word)) ||
        call.args.includes("-E");
      if (showsEnvironment) emit(call, { kind: "secret", what: "the environment of processes" });
    },
  },
  fuser: {
    answers: true,
    when: { "-k|--kill": acts("Stops the processes using", "file", "outage") },
  },
  "kill pkill killall": signal,
  killall5: acts("Stops every", "process", "outage"),
  renice: acts("Reprioritizes", "process"),
  // Without `-p`, these run a program.
  "taskset chrt": {
    ...OPAQUE,
    flags: "-c -a",
    ordered: true,
    when: {
      "-p|--pid": { opaque: false, sets: { verb: "Reschedules", resource: "process", above: 1 } },
    },
  },
  prlimit: { flags: "--noheadings --raw", values: "-p|--pid -o|--output", operands: ["opaque"] },
  ipcrm: acts("Removes", "shared memory or queue", "data-loss"),
  "jps jstat": {
    unbundled: true,
    also: async (call) =>
      call.args.some((it) => it.startsWith("-J")) ? cannotFollow(call) : undefined,
  },
  "gdb gcore nsenter unshare batch": OPAQUE,
  at: { ...OPAQUE, flags: "", when: { "-l": { opaque: false } } },
  screen: (call) =>
    runSpec(/^-(ls|list)$/.test(call.args.join()) ? { answers: true } : OPAQUE, call),
  // A further word may be `;`, which starts another command.
  tmux: {
    ...OPAQUE,
    flags: "",
    commands: { "ls|list-sessions|list-windows": { operands: ["opaque"] } },
  },
};

async function signal(call: Call): Promise<"either"> {
  const [first = "", second = ""] = call.args;
  const names = call.args.filter((word) => !word.startsWith("-"));
  const chosen = first === "-s" || first === "--signal" ? `-${second}` : first;
  const isOnlySignal = call.args.slice(1).every((word) => !SIGNAL_OPTION.test(word));
  const onlyAsks = chosen === "-0" || (/^(-l|-L|--list)$/.test(first) && call.name !== "pkill");
  if (onlyAsks && isOnlySignal) return "either";

  const isGentle = isOnlySignal && GENTLE_SIGNAL.test(chosen);
  const action = isGentle ? acts("Signals", "process") : acts("Stops", "process", "outage");
  // A number or a pattern can match any service's process.
  const named = call.name === "kill" ? [] : names.map((name) => target("service", name));
  perform(call, action, names, { targets: [...named, target("service")] });
  notePreviewable(call, { kind: "signal", isGentle });
  return "either";
}
