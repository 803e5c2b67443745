// Each client's own protocol.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { BelayError } from "@/lib/base";

/** `pass` leaves the command to the client's own permissions. `approved` is a person's yes. */
export type Decision = "pass" | "approved" | "ask" | "deny";

export interface Client {
  title: string;
  /** Where its settings are in a project, and by default in the home folder. */
  folder: string;
  /** The folder of the user's own settings, if the environment moves it. */
  movedFolder(env: NodeJS.ProcessEnv): string | undefined;
  settingsFile: string;
  /** Others that can switch a hook off. */
  otherSettings: string[];
  event: string;
  /** The tools that run a `command`. The first is the usual one. */
  shellTools: string[];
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

/** For a client that cannot put the question to its user. */
function refusal(decision: Decision, reason: string): string {
  const next = "Ask the user to run it, or to connect the hook to a Belay server for approvals.";
  return decision === "ask" ? `${reason} ${next}` : reason;
}

const CLIENTS = {
  claude: {
    title: "Claude Code",
    folder: ".claude",
    movedFolder: (env) => env.CLAUDE_CONFIG_DIR,
    settingsFile: "settings.json",
    otherSettings: ["settings.local.json"],
    event: "PreToolUse",
    shellTools: ["Bash", "Monitor", "PowerShell"],
    projectVariable: "CLAUDE_PROJECT_DIR",
    describeHook: (timeout) => ({ timeout, onFailure: "block" }),
    answer: (decision, reason) => permission(decision === "approved" ? "allow" : decision, reason),
    afterInstall: "Start Claude Code again to use it.",
  },
  codex: {
    title: "Codex",
    folder: ".codex",
    movedFolder: (env) => env.CODEX_HOME,
    settingsFile: "hooks.json",
    otherSettings: ["config.toml"],
    event: "PreToolUse",
    shellTools: ["Bash"],
    describeHook: (timeout) => ({ timeout, onFailure: "block" }),
    // It takes any answer but a denial for a failure.
    answer: (decision, reason) =>
      decision === "approved" ? undefined : permission("deny", refusal(decision, reason)),
    afterInstall: "Start Codex again, and trust the hook under /hooks. Until then it does not run.",
  },
  gemini: {
    title: "Gemini CLI",
    folder: ".gemini",
    movedFolder: (env) => env.GEMINI_CLI_HOME && join(env.GEMINI_CLI_HOME, ".gemini"),
    settingsFile: "settings.json",
    otherSettings: [],
    event: "BeforeTool",
    shellTools: ["run_shell_command"],
    projectVariable: "GEMINI_PROJECT_DIR",
    describeHook: (seconds) => ({ name: "belay", timeout: seconds * 1000 }),
    // A hook's `ask` would turn the user's own deny into a question. Its `allow` lifts nothing.
    answer(decision, given) {
      const reason = refusal(decision, given);
      return {
        decision: decision === "approved" ? "allow" : "deny",
        reason,
        systemMessage: reason,
      };
    },
    afterInstall: "Start Gemini CLI again, in a folder that it trusts, to use it.",
  },
} satisfies Record<string, Client>;

export function getClient(name: string): Client {
  const [, client] = Object.entries(CLIENTS).find(([it]) => it === name.toLowerCase()) ?? [];
  if (client) return client;
  throw new BelayError("invalid", `"${name}" is not a client. Give claude, codex or gemini.`);
}

/** Where the client keeps the settings that hold in every project. */
export function userFolderOf(client: Client): string {
  return resolve(client.movedFolder(process.env) || join(homedir(), client.folder));
}
