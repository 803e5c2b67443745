// Each client's own protocol.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { BelayError } from "@/lib/base";

/** `pass` leaves the call to the client's own permissions. `approved` is a person's yes. */
export type Decision = "pass" | "approved" | "ask" | "deny";

export interface Client {
  name: string;
  title: string;
  /** Where its settings are in a project, and by default in the home folder. */
  folder: string;
  /** The folder of the user's own settings, if the environment moves it. */
  movedFolder(env: NodeJS.ProcessEnv): string | undefined;
  /** Its user's settings within the home folder, if that is not `folder`. */
  userFolder?: string;
  settingsFile: string;
  /** Hooks stand in groups under a matcher, or each has its own. A plugin is a file of code. */
  settingsForm: "grouped" | "flat" | "plugin";
  /** Others that can switch a hook off. */
  otherSettings: string[];
  /** The folders among the user's settings in which the agent keeps its own notes and plans. */
  notes(project: string): string[];
  event: string;
  afterEvents: string[];
  /** The tools that run a `command`. The first is the usual one. */
  shellTools: string[];
  /** As its matcher names them. */
  otherTools: string[];
  /** Names the project's folder, which stays the same when the agent changes its own. */
  projectVariable?: string;
  /** Whether it can put a question to the person at the keyboard. */
  canAsk: boolean;
  /** What the client's settings say of a hook, besides its command. */
  describeHook(timeoutSeconds: number, isAfter: boolean): object;
  /** What to print, if anything. */
  answer(decision: Exclude<Decision, "pass">, reason: string): object | undefined;
  /** What to print for no opinion, if it takes silence for a failure. */
  noOpinion?: object;
  /** Whether a command can be rewritten in this permission mode, and still meet the client's own permissions. */
  canRewrite(mode: string | undefined): boolean;
  /** What to print so that the tool runs with other input. */
  rewrite(input: object): object;
  afterInstall: string;
}

const hookEventName = "PreToolUse";

function permission(permissionDecision: string, permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason } };
}

/** For a client that cannot put the question to its user. */
function refusal(decision: Decision, reason: string): string {
  const next = "Ask the user to run it, or to connect the hook to a Belay server for approvals.";
  return decision === "ask" ? `${reason} ${next}` : reason;
}

function blockingOnFailure(timeout: number, isAfter: boolean): object {
  return isAfter ? { timeout } : { timeout, onFailure: "block" };
}

export const CLIENTS: Client[] = [
  {
    name: "claude",
    title: "Claude Code",
    folder: ".claude",
    movedFolder: (env) => env.CLAUDE_CONFIG_DIR,
    settingsFile: "settings.json",
    settingsForm: "grouped",
    otherSettings: ["settings.local.json"],
    notes: (project) => ["plans", `projects/${project.replace(/[^a-zA-Z0-9]/g, "-")}/memory`],
    event: hookEventName,
    afterEvents: ["PostToolUse", "PostToolUseFailure"],
    shellTools: ["Bash", "Monitor", "PowerShell"],
    otherTools: ["Write", "Edit", "MultiEdit", "NotebookEdit", "Read", "Grep", "mcp__.*"],
    projectVariable: "CLAUDE_PROJECT_DIR",
    canAsk: true,
    describeHook: blockingOnFailure,
    answer: (decision, reason) => permission(decision === "approved" ? "allow" : decision, reason),
    canRewrite: () => true,
    rewrite: (updatedInput) => ({ hookSpecificOutput: { hookEventName, updatedInput } }),
    afterInstall: "Start Claude Code again to use it.",
  },
  {
    name: "codex",
    title: "Codex",
    folder: ".codex",
    movedFolder: (env) => env.CODEX_HOME,
    settingsFile: "hooks.json",
    settingsForm: "grouped",
    otherSettings: ["config.toml"],
    notes: () => [],
    event: hookEventName,
    afterEvents: ["PostToolUse"],
    shellTools: ["Bash"],
    otherTools: ["apply_patch", "mcp__.*"],
    canAsk: false,
    describeHook: blockingOnFailure,
    // It takes any answer but a denial for a failure.
    answer: (decision, reason) =>
      decision === "approved" ? undefined : permission("deny", refusal(decision, reason)),
    // It takes new input only with an `allow`, so this is for the mode in which it would not ask anyway.
    canRewrite: (mode) => mode === "bypassPermissions",
    rewrite: (updatedInput) => ({
      hookSpecificOutput: { hookEventName, permissionDecision: "allow", updatedInput },
    }),
    afterInstall: "Start Codex again, and trust the hook under /hooks. Until then it does not run.",
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    folder: ".gemini",
    movedFolder: (env) => env.GEMINI_CLI_HOME && join(env.GEMINI_CLI_HOME, ".gemini"),
    settingsFile: "settings.json",
    settingsForm: "grouped",
    otherSettings: [],
    notes: () => ["tmp"],
    event: "BeforeTool",
    afterEvents: ["AfterTool"],
    shellTools: ["run_shell_command"],
    otherTools: ["write_file", "replace", "read_file", "read_many_files", "grep_search", "mcp_.*"],
    projectVariable: "GEMINI_PROJECT_DIR",
    canAsk: false,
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
    canRewrite: () => true,
    rewrite: (tool_input) => ({ hookSpecificOutput: { hookEventName: "BeforeTool", tool_input } }),
    afterInstall: "Start Gemini CLI again, in a folder that it trusts, to use it.",
  },
  {
    name: "cursor",
    title: "Cursor",
    folder: ".cursor",
    movedFolder: () => undefined,
    settingsFile: "hooks.json",
    settingsForm: "flat",
    otherSettings: [],
    notes: () => ["plans"],
    event: "preToolUse",
    afterEvents: ["postToolUse", "postToolUseFailure"],
    shellTools: ["Shell"],
    otherTools: ["Write", "Delete", "Read", "Grep", "MCP:.*"],
    canAsk: false,
    describeHook: (timeout, isAfter) => ({ timeout, failClosed: !isAfter }),
    answer(decision, given) {
      const message = refusal(decision, given);
      return decision === "approved"
        ? {}
        : { permission: "deny", user_message: message, agent_message: message };
    },
    noOpinion: {},
    canRewrite: () => true,
    rewrite: (updated_input) => ({ updated_input }),
    afterInstall: "Start Cursor again to use it.",
  },
  {
    name: "opencode",
    title: "OpenCode",
    folder: ".opencode",
    userFolder: ".config/opencode",
    movedFolder: (env) =>
      env.OPENCODE_CONFIG_DIR || (env.XDG_CONFIG_HOME && join(env.XDG_CONFIG_HOME, "opencode")),
    settingsFile: "plugins/belay.js",
    settingsForm: "plugin",
    otherSettings: ["opencode.json", "opencode.jsonc"],
    notes: () => [],
    event: "before",
    afterEvents: ["after"],
    shellTools: ["bash"],
    otherTools: [],
    canAsk: false,
    describeHook: () => ({}),
    answer: (decision, reason) =>
      decision === "approved" ? undefined : { denial: refusal(decision, reason) },
    canRewrite: () => true,
    rewrite: (input) => ({ input }),
    afterInstall: "Start OpenCode again to use it.",
  },
];

export function getClient(name: string): Client {
  const client = CLIENTS.find((it) => it.name === name.toLowerCase());
  if (client) return client;
  throw new BelayError(
    "invalid",
    `"${name}" is not a client. Give claude, codex, gemini, cursor or opencode.`,
  );
}

/** Where the client keeps the settings that hold in every project. */
export function userFolderOf(client: Client): string {
  return resolve(
    client.movedFolder(process.env) || join(homedir(), client.userFolder ?? client.folder),
  );
}
