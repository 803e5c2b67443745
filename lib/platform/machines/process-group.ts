import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { promisify } from "node:util";

/** How long a process has between TERM and KILL. */
export const GRACE_SECONDS = 2;
const WATCHDOG = "belay-watchdog";
const RELAY = "/bin/cat";

export const BASH = ["bash", "--noprofile", "--norc", "-c"] as const;

/**
 * Starts two helpers in the group, then becomes the program given as its arguments.
 * The watchdog reads descriptor 3, which closes however Belay ends, and then ends the group.
 * `cat` gives the program a real pipe: Node's is a socket, on which `> /dev/stderr` fails.
 */
const LAUNCHER = `
( trap '' TERM
  /bin/sh -c 'read _; kill -TERM 0; sleep ${GRACE_SECONDS}; kill -KILL 0' ${WATCHDOG} <&3 &
) >/dev/null 2>&1
exec 3<&- > >(trap '' TERM; exec ${RELAY} 3<&-) 2>&1
exec "$@"`;

export interface ProcessGroup {
  /** The exit code of the program itself. Death by signal is 128 plus its number. */
  exited: Promise<number>;
  /** Settles once nothing holds the output open. */
  drained: Promise<void>;
  /** Whether anything but the two helpers still runs in the group. False where `ps` fails. */
  isBusy(): Promise<boolean>;
  /** Ends everything in the group. Never waits long, even for a process that cannot be ended. */
  end(): Promise<void>;
}

/** Runs a program in a session of its own, with no terminal and no input. */
export async function startGroup(
  argv: string[],
  options: { cwd: string; env: Record<string, string> },
  onData: (chunk: Buffer) => void,
): Promise<ProcessGroup> {
  const [bash, ...flags] = BASH;
  const child = spawn(/*turbopackIgnore: true*/ bash, [...flags, LAUNCHER, "belay", ...argv], {
    cwd: options.cwd,
    env: options.env as NodeJS.ProcessEnv,
    detached: true,
    stdio: ["ignore", "pipe", "ignore", "pipe"],
  });
  await once(child, "spawn");
  // A broken pipe closes as well, and closing is all that is waited for.
  for (const pipe of child.stdio) pipe?.on("error", () => undefined);
  child.stdout?.on("data", onData);

  const drained = new Promise<void>((resolve) => child.stdout?.once("close", () => resolve()));
  const exited = new Promise<number>((resolve) => {
    child.once("exit", (code, signal) =>
      resolve(code ?? 128 + constants.signals[signal ?? "SIGKILL"]),
    );
  });
  const finished = Promise.all([exited, drained]);

  async function end(): Promise<void> {
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      signalGroup(child.pid, signal);
      await waitAtMost(GRACE_SECONDS * 1000, finished);
    }
    for (const pipe of child.stdio) pipe?.destroy();
    child.unref();
  }
  return { exited, drained, isBusy: () => isBusy(child.pid), end };
}

/** Signal 0 cannot tell, as it also reaches the helpers and processes that are dead but unreaped. */
async function isBusy(leader: number | undefined): Promise<boolean> {
  const columns = ["pgid=", "stat=", "args="].flatMap((column) => ["-o", column]);
  const { stdout } = await promisify(execFile)("ps", ["-A", "-ww", ...columns], {
    timeout: GRACE_SECONDS * 1000,
    maxBuffer: Infinity,
  }).catch(() => ({ stdout: "" }));
  return [...stdout.matchAll(/^ *(\d+) +[^Z\s]\S* +(.*)$/gm)].some(
    ([, group, args = ""]) =>
      Number(group) === leader && args !== RELAY && !args.endsWith(` ${WATCHDOG}`),
  );
}

export async function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}

function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader !== undefined) process.kill(-leader, signal);
  } catch {
    // The group is gone, or what is left of it belongs to another user.
  }
}
