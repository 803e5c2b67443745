import { type ChildProcess, spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { messageOf, oneLine } from "@/lib/base";
import type { Env } from "./setup";

/**
 * Becomes the program, beside a watcher that ends the whole process group when standard input
 * closes. The kernel closes it however Belay dies, so not even `kill -9` leaves an orphan.
 */
const TETHER = `
exec 3<&0
{ trap '' TERM; read -r _ <&3; kill -s TERM -- -$$; sleep 3; kill -s KILL -- -$$; } >/dev/null 2>&1 &
exec "$@" 3<&- </dev/null
`;

export interface Tethered {
  child: ChildProcess;
  /** Resolves with how it ended, such as "exit code 1". */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** Starts a program that cannot outlive Belay. `output` is a file descriptor, or a pipe. */
export function spawnTethered(command: string[], env: Env, output: number | "pipe"): Tethered {
  const child = spawn("/bin/sh", ["-c", TETHER, "sh", ...command], {
    // The watcher needs `sleep`, whatever PATH holds.
    env: { ...env, PATH: [env.PATH, "/usr/bin", "/bin"].filter(Boolean).join(delimiter) } as never,
    stdio: ["pipe", output, output],
    detached: true,
  });
  child.once("exit", () => endGroup(child));
  const ended = new Promise<string>((resolve) => {
    child.once("error", (error) => resolve(messageOf(error)));
    child.once("close", (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  const stop = async (): Promise<void> => {
    child.stdin?.destroy();
    await ended;
  };
  return { child, ended, stop };
}

/** Takes the watcher with it, and any runner that a crashed Ollama left behind. */
function endGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, "SIGKILL");
  } catch {
    // The group has gone already.
  }
}

/** Runs a program to its end, and throws its last words if it fails. */
export async function runProgram(command: string[], env: Env, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const { child, ended, stop } = spawnTethered(command, env, "pipe");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (chunk) => (output = `${output}${chunk}`.slice(-300)));
  }
  const abort = (): void => void stop();
  signal.addEventListener("abort", abort);
  const ending = await ended;
  signal.removeEventListener("abort", abort);
  if (child.exitCode === 0) return;
  const lastWords = oneLine(output);
  throw new Error(`${basename(command[0] ?? "")} ended with ${ending}: ${lastWords}`);
}

export function findOnPath(name: string, env: Env): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
