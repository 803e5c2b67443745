import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Wall } from "@/lib/engine/guard";
import { fence } from "./fence";

/** The terminal sends these to the program as well, which decides what they mean. */
const FROM_TERMINAL = ["SIGINT", "SIGQUIT"] as const;
const PASSED_ON = ["SIGTERM", "SIGHUP"] as const;

/** bubblewrap would die of a signal, and leave the program running with nobody waiting for it. */
const DEAF = ["env", "--ignore-signal=INT,QUIT,TERM,HUP"];
/**
 * Lets the program hear again, and tells its process id. It is bash that starts it: `env` would take
 * a name with `=` for a variable, and `sh` may drop variables with names such as `a.b`.
 */
const LISTENING = [
  ...["env", "--default-signal=INT,QUIT,TERM,HUP"],
  ...["bash", "--norc", "-p", "-c", 'echo $$ >&3; exec -- "$@" 3>&-', "belay-fence"],
];

/** Runs a program on this process's terminal, as if the fence were not there. Returns its exit code. */
export async function runInFence(walls: Wall[], argv: string[]): Promise<number> {
  const [program = "", ...args] = [...DEAF, ...fence(walls), ...LISTENING, ...argv];
  const child = spawn(program, args, { stdio: ["inherit", "inherit", "inherit", "pipe"] });
  const report = child.stdio[3] as NodeJS.ReadableStream;
  const started = once(report, "data").then(([line]) => parseInt(String(line)));
  for (const signal of FROM_TERMINAL) process.on(signal, () => undefined);
  for (const signal of PASSED_ON)
    process.on(signal, () => void started.then((pid) => process.kill(pid, signal)));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  child.stdio[3]?.destroy();
  return code ?? 128 + constants.signals[signal];
}
