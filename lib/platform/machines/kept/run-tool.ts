import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { onDisk } from "@/lib/base";

/**
 * For what Node has no call for. The arguments go through xargs, as only its input can hold any byte.
 * It splits a long list among several runs, and gives `options` to each.
 */
export async function runTool(
  tool: string,
  args: string[],
  options: string[] = [],
): Promise<Buffer> {
  const env = { PATH: `/usr/bin:/bin:/usr/sbin:/sbin:${process.env.PATH}` };
  const running = promisify(execFile)("xargs", ["-0", tool, ...options], {
    env: env as unknown as NodeJS.ProcessEnv,
    encoding: "buffer",
    maxBuffer: Infinity,
  });
  running.child.stdin?.on("error", () => undefined).end(onDisk(args.join("\0")));
  return (await running).stdout;
}
