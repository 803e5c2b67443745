// An agent's machine: a checkout, a home, and the built `belay hook`.
import { execFile, execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { PACKAGE_ROOT } from "./database";
import { block } from "./guard";
import { scratchFolder } from "./scratch-folder";

export const BELAY = join(PACKAGE_ROOT, "bin/belay.mjs");

export function agentMachine({
  rules = block("protect: data"),
  env: more = {},
  client = "claude",
} = {}) {
  const folder = scratchFolder();
  const [cwd, home] = [join(folder, "my project"), join(folder, "home")];
  const at = (name) => join(cwd, name);
  function write(name, text) {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), text);
  }
  for (const [name, text] of Object.entries({
    "AGENTS.md": rules,
    "data/orders": "1\n",
    notes: "old\n",
  }))
    write(name, text);
  fs.mkdirSync(home);
  execFileSync("git", ["init", "-q"], { cwd });
  const env = { PATH: "/usr/bin:/bin", HOME: home, ...more };

  const run = (program, args, input = "") =>
    new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr });
      execFile(program, args, { cwd, env }, done)
        .stdin.on("error", () => {})
        .end(input);
    });
  const belay = (args, input?) => run(process.execPath, [BELAY, ...args], input);
  let calls = 0;
  const send = (event) =>
    belay(
      ["hook", client, "--wait", "0"],
      JSON.stringify({ session_id: "s1", tool_use_id: `u${calls}`, cwd, ...event }),
    );

  /** Gives "pass", "fenced", or the decision with its reason. */
  async function call(tool_name, tool_input) {
    calls += 1;
    const { status, stdout, stderr } = await send({
      hook_event_name: "PreToolUse",
      tool_name,
      tool_input,
    });
    const { permissionDecision, permissionDecisionReason, updatedInput } = stdout
      ? JSON.parse(stdout).hookSpecificOutput
      : {};
    const decided = permissionDecision && `${permissionDecision}: ${permissionDecisionReason}`;
    const answer =
      status !== 0 ? `exit ${status}: ${stderr}` : updatedInput ? "fenced" : decided || "pass";
    return { answer, command: updatedInput?.command ?? tool_input.command };
  }

  /** Asks, runs what passes, and reports the result, as a client does. */
  async function shell(command, description?) {
    const asked = await call("Bash", { command, description });
    if (!/^(pass|fenced|allow)/.test(asked.answer)) return { answer: asked.answer };
    const { status, stdout, stderr } = await run("bash", ["-c", asked.command]);
    const outcome = status
      ? { hook_event_name: "PostToolUseFailure", error: `Exit code ${status}\n${stdout}${stderr}` }
      : { hook_event_name: "PostToolUse", tool_response: { stdout, stderr } };
    await send({ ...outcome, tool_name: "Bash", tool_input: { command: asked.command } });
    return { answer: asked.answer, status, output: stdout + stderr };
  }
  const read = (name) => (fs.existsSync(at(name)) ? fs.readFileSync(at(name), "utf8") : undefined);
  return {
    folder,
    cwd,
    home,
    env,
    at,
    read,
    write,
    run,
    belay,
    shell,
    call: async (...args) => (await call(...args)).answer,
  };
}
