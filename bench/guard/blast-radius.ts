// The time and memory to work out what a command does to many files, beside `find -printf`.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { median, peakMegabytes, timed, type Figure } from "../report";

const ROUNDS = 9;
const COMMANDS = [
  "rm -rf logs/old",
  "find logs/old -type f -mtime +7 -delete",
  "find logs/old -type f -mtime +7 -print0 | xargs -0 rm",
];

export async function blastRadius(cwd: string, files: number): Promise<Figure[]> {
  const listing = ["logs/old", "-printf", "%p %s %T@\\n"];
  const figures: Figure[] = [];
  for (const command of COMMANDS) {
    const [own, find, megabytes]: [number[], number[], number[]] = [[], [], []];
    for (let round = 0; round < ROUNDS; round += 1) {
      find.push(await timed(() => execFileSync("find", listing, { cwd, maxBuffer: Infinity })));
      const check = await checkInNewProcess(command, cwd, files);
      own.push(check.ms);
      megabytes.push(check.megabytes);
    }
    figures.push(
      { name: "find -printf", value: median(find), unit: "ms" },
      { name: command, value: median(own), unit: "ms", target: 3 * median(find) },
      { name: "  its peak memory", value: Math.max(...megabytes), unit: "MB", target: 200 },
    );
  }
  return figures;
}

/** From the question to the answer, in a process that has only just started. */
async function checkInNewProcess(
  command: string,
  cwd: string,
  files: number,
): Promise<{ ms: number; megabytes: number }> {
  const belay = spawn(process.execPath, [resolve("bin/belay.mjs"), "check", "--jsonl"], { cwd });
  const ask = (text: string): Promise<unknown> => {
    belay.stdin.write(`${JSON.stringify({ command: text })}\n`);
    return once(belay.stdout, "readable");
  };
  await ask("true");
  belay.stdout.read();
  // The answer is one line, which is whole before any of it is sent.
  const ms = await timed(() => ask(command));
  const [answer] = await once(createInterface({ input: belay.stdout }), "line");
  const megabytes = peakMegabytes(belay.pid);
  belay.stdin.end();
  await once(belay, "exit");

  const { verdict, exact, affected } = JSON.parse(answer);
  if (verdict !== "allow" || !exact || affected.length !== files) {
    throw new Error(`The answer to "${command}" is wrong: ${answer.slice(0, 400)}`);
  }
  return { ms, megabytes };
}
