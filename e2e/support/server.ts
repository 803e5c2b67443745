// Belay as a user starts it: the built command, in a process of its own.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";

/** The slow checks point this at a copy that is installed elsewhere. */
export const BIN = process.env.BELAY_TEST_BIN ?? join(import.meta.dirname, "../../bin/belay.mjs");

export type Server = Awaited<ReturnType<typeof startServer>>;

export function startServer(args: string[], env: Record<string, string> = {}, bin = BIN) {
  return startProcess([bin, "start", ...args], env);
}

export function startOperator(args: string[], env: Record<string, string>) {
  return startProcess([BIN, "operator", ...args], env);
}

export function startWorker(args: string[], env: Record<string, string>) {
  return startProcess([BIN, "worker", ...args], env);
}

/** Playwright forces colour, and Node warns of that where the user has set NO_COLOR. */
function inherit(env?: Record<string, string>) {
  return { ...process.env, FORCE_COLOR: undefined, ...env };
}

async function startProcess(args: string[], env: Record<string, string>) {
  const child = spawn(process.execPath, args, { env: inherit(env) });
  const exited = once(child, "exit");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk;
      const running = /(?:running at|working for) ([^\s\\]+)(?:\n|\\n)/.exec(output);
      if (running) resolve(running[1]!);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    void exited.then(() => reject(new Error(`Belay did not start:\n${output}`)));
  });
  return {
    url,
    pid: child.pid!,
    output: () => output,
    setupLink: /\S+\/join\/\S+/.exec(output)?.[0],
    /** Resolves to the exit code. */
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

export function runBelay(args: string[], env: Record<string, string> = {}) {
  return spawnSync(process.execPath, [BIN, ...args], {
    env: inherit(env),
    encoding: "utf8",
    timeout: 60_000,
  });
}

/** For a command that waits on something that the test does meanwhile. */
export function spawnBelay(args: string[], options: RunOptions = {}) {
  return runProgram(process.execPath, [BIN, ...args], options);
}

type RunOptions = { env?: Record<string, string>; cwd?: string; input?: string };

export async function runProgram(program: string, args: string[], { env, cwd, input }: RunOptions) {
  const child = spawn(program, args, { env: inherit(env), cwd, timeout: 180_000 });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { stdout, stderr, status };
}
