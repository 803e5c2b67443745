// Belay as a user starts it: the built command, in a process of its own.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

/** The slow checks point this at a copy that is installed elsewhere. */
const BIN = process.env.BELAY_TEST_BIN ?? join(import.meta.dirname, "../../bin/belay.mjs");

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [BIN, "start", ...args], {
    env: { ...process.env, ...env },
  });
  const exited = once(child, "exit");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk;
      const running = /running at (\S+)\n/.exec(output);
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
    env: { ...process.env, ...env },
    encoding: "utf8",
    timeout: 60_000,
  });
}
