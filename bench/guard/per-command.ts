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

/** Both get the same event. Each is run once first, as an agent's calls after its first are what count. */
export async function wholeProcess(cwd: string): Promise<Figure[]> {
  const env = { ...process.env, BELAY_DATA: join(cwd, ".belay"), BELAY_KEY: "key" };
  const run = (args: string[], command: string): void => {
    const event = { hook_event_name: "PreToolUse", session_id: "bench", tool_use_id: command, cwd };
    const input = JSON.stringify({ ...event, tool_name: "Bash", tool_input: { command } });
    const { status, stderr } = spawnSync(process.execPath, args, {
      cwd,
      env,
      input,
      encoding: "utf8",
    });
    if (stderr || status !== 0) throw new Error(`${args[0]} failed: ${stderr}`);
  };
  const hooks = { own: [BELAY, "hook", "claude"], peer: [PEER, "hook", "--coding-cli"] };
  const [own, peer]: [number[], number[]] = [[], []];
  for (const args of Object.values(hooks)) run(args, "true");
  for (const command of [...COMMANDS, ...COMMANDS]) {
    own.push(await timed(() => run(hooks.own, command)));
    peer.push(await timed(() => run(hooks.peer, command)));
  }
  return [
    { name: "cc-safety-net's hook", value: median(peer), unit: "ms" },
    { name: "belay hook", value: median(own), unit: "ms", target: 0.8 * median(peer) },
  ];
}
