// The time for one command, in process and as a whole process, beside cc-safety-net.
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { checkCommand as peerCheck } from "cc-safety-net/api";
import { checkCommand } from "@/lib/engine/guard";
import { loadRules, localFacts } from "@/lib/platform/machines";
import { type Figure, median, timed } from "../report";
import { COMMANDS } from "./commands";

const ROUNDS = 25;
const BELAY = resolve("bin/belay.mjs");
const PEER = resolve("node_modules/cc-safety-net/dist/bin/cc-safety-net.js");

export async function inProcess(cwd: string): Promise<Figure[]> {
  const { constraints, root: file } = await loadRules(join(cwd, "AGENTS.md"));
  const policy = { constraints, ruleFiles: [file], dataDir: join(cwd, ".belay") };
  const facts = localFacts(process.env);
  const [own, peer]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const command of COMMANDS) {
      own.push(await timed(() => checkCommand({ command, cwd, policy, facts })));
    }
    for (const command of COMMANDS) peer.push(await timed(() => peerCheck({ command, cwd })));
  }
  return [
    { name: "cc-safety-net in process", value: median(peer), unit: "ms" },
    { name: "Belay in process", value: median(own), unit: "ms", target: median(peer) / 5 },
  ];
}

export async function wholeProcess(cwd: string): Promise<Figure[]> {
  const run = (args: string[], input: string, answers: number[]): void => {
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, input, encoding: "utf8" });
    if (stderr || !answers.includes(status ?? -1)) throw new Error(`${args[0]} failed: ${stderr}`);
  };
  const [own, peer]: [number[], number[]] = [[], []];
  for (const command of COMMANDS) {
    const event = {
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command },
      cwd,
    };
    own.push(await timed(() => run([BELAY, "check", "--json", command], "", [0, 1, 3])));
    peer.push(await timed(() => run([PEER, "hook", "--coding-cli"], JSON.stringify(event), [0])));
  }
  return [
    { name: "cc-safety-net's hook", value: median(peer), unit: "ms" },
    { name: "belay check", value: median(own), unit: "ms", target: median(peer) },
  ];
}
