// The time for one command, in process and as a whole process, beside cc-safety-net.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { checkCommand as peerCheck } from "cc-safety-net/api";
import { checkCommand } from "@/lib/engine/guard";
import { loadRules, localFacts } from "@/lib/platform/machines";
import { type Figure, median, timed } from "../report";
import { COMMANDS } from "./commands";

const ROUNDS = 25;
/** A third of what the hook gives a server to answer. */
const NO_WAIT_MS = 1000;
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
  const hooks = { own: [BELAY, "hook", "claude"], peer: [PEER, "hook", "--coding-cli"] };
  const [own, peer]: [number[], number[]] = [[], []];
  for (const args of Object.values(hooks)) await callHook(args, "true", cwd);
  for (const command of [...COMMANDS, ...COMMANDS]) {
    own.push(await timed(() => callHook(hooks.own, command, cwd)));
    peer.push(await timed(() => callHook(hooks.peer, command, cwd)));
  }
  const name = "  the slowest allowed command, with a server that hangs";
  return [
    { name: "cc-safety-net's hook", value: median(peer), unit: "ms" },
    { name: "belay hook", value: median(own), unit: "ms", target: 0.8 * median(peer) },
    { name, value: await withHangingServer(hooks.own, cwd), unit: "ms", target: NO_WAIT_MS },
  ];
}

/** The server gives the team's rules once, and then answers nothing more. */
async function withHangingServer(hook: string[], cwd: string): Promise<number> {
  const standing = JSON.stringify({ rulesVersion: null, pausedBy: null, mayBreakGlass: false });
  let hasAnswered = false;
  const server = createServer((_, response) => {
    if (!hasAnswered) response.end(standing);
    hasAnswered = true;
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const args = [...hook, "--server", `127.0.0.1:${(server.address() as AddressInfo).port}`];
  await callHook(args, "true", cwd);
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round += 1)
    times.push(await timed(() => callHook(args, "df -h", cwd)));
  // Without its folder, the hook's courier ends.
  rmSync(join(cwd, ".belay/agent"), { recursive: true });
  server.close().closeAllConnections();
  return Math.max(...times);
}

async function callHook(args: string[], command: string, cwd: string): Promise<void> {
  // With extra certificates named, Node reads them all before either program starts, which takes 35 ms.
  const { NODE_EXTRA_CA_CERTS, ...inherited } = process.env;
  const env = { ...inherited, BELAY_DATA: join(cwd, ".belay"), BELAY_KEY: "key" };
  const event = { hook_event_name: "PreToolUse", session_id: "bench", tool_use_id: command, cwd };
  const running = promisify(execFile)(process.execPath, args, { cwd, env });
  running.child.stdin?.end(
    JSON.stringify({ ...event, tool_name: "Bash", tool_input: { command } }),
  );
  const { stderr } = await running;
  if (stderr) throw new Error(`${args[0]} failed: ${stderr}`);
}
