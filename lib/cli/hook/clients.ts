// Each client's own protocol.
import { BelayError } from "@/lib/errors";

/** `pass` leaves the command to the client's own permissions. `approved` is a person's yes. */
export type Decision = "pass" | "approved" | "ask" | "deny";

export interface Client {
  title: string;
  /** Relative to a project, or to the home folder. */
  settingsFile: string;
  /** Others that can switch a hook off. */
  otherSettings: string[];
  event: string;
  shellTool: string;
  /** Names the project's folder, which stays the same when the agent changes its own. */
  projectVariable?: string;
  /** What the client's settings say of a hook, besides its command. */
  describeHook(timeoutSeconds: number): object;
  /** What to print, if anything. */
  answer(decision: Exclude<Decision, "pass">, reason: string): object | undefined;
  afterInstall: string;
}

function permission(permissionDecision: string, permissionDecisionReason: string): object {
  const hookEventName = "PreToolUse";
  return { hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason } };
}

const CLIENTS = {
  claude: {
    title: "Claude Code",
    settingsFile: ".claude/settings.json",
    otherSettings: [".claude/settings.local.json"],
    event: "PreToolUse",
    shellTool: "Bash",
    projectVariable: "CLAUDE_PROJECT_DIR",
    describeHook: (timeout) => ({ timeout, onFailure: "block" }),
    answer: (decision, reason) => permission(decision === "approved" ? "allow" : decision, reason),
    afterInstall: "Start Claude Code again to use it.",
  },
  codex: {
    title: "Codex",
    settingsFile: ".codex/hooks.json",
    otherSettings: [".codex/config.toml"],
    event: "PreToolUse",
    shellTool: "Bash",
    describeHook: (timeout) => ({ timeout }),
    // It takes any answer but a denial for a failure, and runs the command after a failure.
    answer: (decision, reason) =>
      decision === "approved" ? undefined : permission("deny", reason),
    afterInstall: "Start Codex again, and trust the hook under /hooks. Until then it does not run.",
  },
  gemini: {
    title: "Gemini CLI",
    settingsFile: ".gemini/settings.json",
    otherSettings: [],
    event: "BeforeTool",
    shellTool: "run_shell_command",
    projectVariable: "GEMINI_PROJECT_DIR",
    describeHook: (seconds) => ({ name: "belay", timeout: seconds * 1000 }),
    answer: (decision, reason) => ({
      decision: decision === "approved" ? "allow" : decision,
      reason,
      systemMessage: reason,
    }),
    afterInstall: "Start Gemini CLI again, in a folder that it trusts, to use it.",
  },
} satisfies Record<string, Client>;

export function getClient(name: string): Client {
  const [, client] = Object.entries(CLIENTS).find(([it]) => it === name.toLowerCase()) ?? [];
  if (client) return client;
  throw new BelayError("invalid", `"${name}" is not a client. Give claude, codex or gemini.`);
}
