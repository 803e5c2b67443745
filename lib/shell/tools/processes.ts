import { emit, type Call } from "../context";
import { showHoles } from "../holes";
import { acts, OPAQUE, REPORTS, type Family } from "./spec";

/** Signals that ask a daemon to reload or reopen its logs. */
const GENTLE_SIGNAL = /^(--signal=|-)?(SIG)?(HUP|USR[12]|CONT)$|^-1$/i;

export const PROCESSES: Family = {
  "top htop pstree pidstat pmap pwdx lsof jobs wait iotop": REPORTS,
  "pgrep pidof": { answers: true },
  ps: {
    values: "-o|--format -O -p|--pid -u|--user -U -C -g -G -t --sort --ppid",
    also: async (call, { operands }): Promise<undefined> => {
      const showsEnvironment =
        /^[a-zA-Z]*e[a-zA-Z]*$/.test(operands[0] ?? "") || call.args.includes("-E");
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
  "gdb gcore nsenter unshare at batch screen tmux": OPAQUE,
};

async function signal(call: Call): Promise<"either"> {
  const [first = "", second = ""] = call.args;
  const names = call.args.filter((word) => !word.startsWith("-")).map(showHoles);
  const chosen = first === "-s" || first === "--signal" ? `-${second}` : first;
  const isOnlySignal = call.args.slice(1).every((word) => !/^-(\d|[A-Z]{3}|s$|-signal)/.test(word));
  const onlyAsks = chosen === "-0" || (/^(-l|-L|--list)$/.test(first) && call.name !== "pkill");
  if (onlyAsks && isOnlySignal) return "either";

  const isGentle = isOnlySignal && GENTLE_SIGNAL.test(chosen);
  const { act } = isGentle ? acts("Signals", "process") : acts("Stops", "process", "outage");
  emit(call, { kind: "act", ...act, names });
  return "either";
}
