// Puts one call of an agent's tool to the guard.
import { realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  type Assessment,
  checkCommand,
  checkFileTool,
  checkMcpCall,
  hangsOnPreview,
  type Policy,
  type Workspace,
} from "@/lib/engine/guard";
import { folderOf, MAIN_FILES } from "@/lib/engine/rules";
import { isWithin } from "@/lib/engine/shell";
import type { Previews } from "@/lib/policy/previews";
import { agentFacts, type Compiled, findNearest, policyHere } from "../here";
import { type Client, userFolderOf } from "./clients";
import { copyFirst } from "./copy-first";
import { markEmptying } from "./emptying";
import type { ToolCall } from "./input";
import { loadSlowParts } from "./load-slow-parts";
import { asPowerShell } from "./powershell";
import { findNeeds, issueTicket, mayFence } from "./tickets";

export interface Checked {
  assessment: Assessment;
  rules: Compiled | undefined;
  policy: Policy;
  /** What must run in the command's place, if it is allowed only in a fence. */
  fenced?: string;
  /** Set once they have been asked. The assessment then takes them into account. */
  previews?: Previews;
}

/** An overwrite in the workspace passes only once it can be undone, so this may keep a copy. */
export async function checkCall(call: ToolCall, rules: Compiled | undefined): Promise<Checked> {
  // What could not be read may have held a rule about the workspace.
  const checked = await checkIn(
    rules?.skipped.length ? undefined : findWorkspace(call),
    call,
    rules,
  );
  const isUnasked = checked.assessment.reasons.some(({ code }) => code === "in_workspace");
  if (!isUnasked || checked.fenced || call.action.tool !== "shell") return checked;

  // With no fence to keep a copy, a slip such as `sort notes > notes` would be for good.
  const copy = await copyFirst(call, checked.assessment);
  if (!copy || copy.isKept) return checked;
  const asked = await checkIn(undefined, call, rules);
  asked.assessment.reasons.unshift({ code: "unknown_effect", message: "It could not be undone." });
  return asked;
}

async function checkIn(
  workspace: Omit<Workspace, "fence"> | undefined,
  call: ToolCall,
  rules: Compiled | undefined,
): Promise<Checked> {
  const { action, client, project, mode } = call;
  const here = policyHere(rules);
  const ruleFiles = [
    ...here.ruleFiles,
    ...listOwnFiles(client, [project, rules ? folderOf(rules) : project]),
  ];
  const canRewrite =
    action.tool === "shell" && !action.isPowerShell && !action.runsOn && client.canRewrite(mode);
  const check = async (fence: Workspace["fence"]): Promise<Checked> => {
    const policy = {
      ...here,
      opensApprovals: true,
      ruleFiles,
      workspace: workspace && { ...workspace, fence },
    };
    return { rules, policy, assessment: await assess(call, policy) };
  };

  const hopeful = await check(canRewrite ? "can" : "cannot");
  if (hangsOnPreview(hopeful.assessment)) return (await loadSlowParts()).previewCall(call, hopeful);
  if (!hopeful.assessment.reasons.some(({ code }) => code === "needs_fence")) return hopeful;
  const needs = findNeeds(call);
  const fenced = !needs && mayFence() ? issueTicket(call, hopeful.policy) : undefined;
  if (fenced) return { ...hopeful, fenced };
  const unfenced = await check("cannot");
  const { verdict, reasons } = unfenced.assessment;
  if (needs && verdict === "ask")
    reasons.unshift(...needs.map((message) => ({ code: "unknown_effect" as const, message })));
  return unfenced;
}

async function assess({ action, cwd, input }: ToolCall, policy: Policy): Promise<Assessment> {
  const setting = { cwd, policy, facts: agentFacts() };
  switch (action.tool) {
    case "shell": {
      const found = await checkCommand({ ...setting, command: action.command });
      return action.isPowerShell ? asPowerShell(found, policy) : found;
    }
    case "mcp":
      return checkMcpCall({ ...action, input: JSON.stringify(input) }, setting);
    default:
      return checkFileTool(await markEmptying(action.uses), JSON.stringify(input), setting);
  }
}

/** A home folder that is itself a checkout holds far more than one project. */
function findWorkspace({ client, project }: ToolCall): Omit<Workspace, "fence"> | undefined {
  const repository = findNearest([".git"], project);
  const root = repository && realPathOf(dirname(repository));
  if (!root || isWithin(realPathOf(homedir()), root)) return undefined;
  const notes = client.notes(project).map((name) => join(realPathOf(userFolderOf(client)), name));
  const temporary = ["/tmp", tmpdir()].map(realPathOf);
  return { root, scratch: [...notes, ...temporary.filter((it) => !isWithin(homedir(), it))] };
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** A change to these could take the hook away, or put other rules in front. */
export function listOwnFiles(client: Client, projects: string[]): string[] {
  const settings = [client.settingsFile, ...client.otherSettings];
  const folders = [homedir(), ...projects].map((folder) => join(folder, client.folder));
  return [
    ...[userFolderOf(client), ...folders].flatMap((it) => settings.map((file) => join(it, file))),
    ...projects.flatMap((folder) => MAIN_FILES.map((file) => join(folder, file))),
  ];
}
