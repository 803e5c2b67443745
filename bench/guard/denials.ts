// The time to deny a command that reaches a great many files, when the verdict needs no listing.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { median, timed, type Figure } from "../report";

const ROUNDS = 5;
const TARGET_MS = 1000;
const COMMANDS = [
  "rm -rf /*",
  "find / -delete",
  "rm -rf logs db",
  "rm -rf logs/old; terraform destroy",
];

/** As a whole process, which is what a hook waits for. */
export async function quickDenials(cwd: string): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const command of COMMANDS) {
    const call = [resolve("bin/belay.mjs"), "check", "--", command];
    const check = (): void => {
      const { status, stdout } = spawnSync(process.execPath, call, { cwd, encoding: "utf8" });
      if (!stdout.startsWith("deny")) throw new Error(`"${command}" ended ${status}: ${stdout}`);
    };
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round += 1) times.push(await timed(check));
    figures.push({ name: `deny ${command}`, value: median(times), unit: "ms", target: TARGET_MS });
  }
  return figures;
}
