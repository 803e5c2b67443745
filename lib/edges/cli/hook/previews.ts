// Previews of a call, made on the agent's machine, as only that can see its files and clusters.
import { checkCommand } from "@/lib/engine/guard";
import { maskCommand } from "@/lib/engine/secrets";
import { destinationsOf } from "@/lib/engine/shell";
import { askPreviews, type TextEdit } from "@/lib/policy/previews";
import { findDataDir } from "../data-dir";
import { agentFacts } from "../here";
import type { Edit } from "./actions";
import type { Checked } from "./check-call";
import type { ToolCall } from "./input";

const MAX_FILE_BYTES = 1_000_000;

/** Returns the call as the guard judges it with what they show. With `later`, they are only promised. */
export async function previewCall(
  call: ToolCall,
  checked: Checked,
  depth: "later" | "all" = "all",
): Promise<Checked> {
  const { action, cwd, label } = call;
  const { assessment: read, policy } = checked;
  // A denied command may be aimed at what nobody is to read.
  if (read.verdict === "deny") return checked;
  const pinned = read.verdict === "ask" ? await pinContext(call, checked) : undefined;
  const setting = { cwd, policy, facts: agentFacts() };
  const request = {
    config: { dataDir: findDataDir() },
    host: {
      kind: "local",
      cwd,
      maySudo: false,
      address: null,
      hostKey: null,
      kubeContext: pinned?.kubeContext,
    } as const,
    assessment: { ...read, cluster: pinned?.assessment.cluster },
    edits: action.tool === "edit" ? await readEdits(action.uses) : undefined,
    setting:
      action.tool === "shell" && !action.isPowerShell
        ? async () => ({ ...setting, command: action.command })
        : undefined,
    check: (command: string) => checkCommand({ ...setting, command }),
  };
  const previewed = await askPreviews(request, {
    secrets: maskCommand(label).secrets,
    depth,
    checkAgain: (foreseen) => checkCommand({ ...setting, command: label, foreseen }),
  });
  const assessment = { ...previewed.assessment, cluster: read.cluster };
  return { ...checked, assessment, previews: previewed.previews };
}

/** A dry run needs one known context, so the command is checked again as if a host had pinned its own. */
async function pinContext(
  { cwd, label }: ToolCall,
  { assessment: { cluster, calls = [] }, policy }: Checked,
): Promise<(Pick<Checked, "assessment"> & { kubeContext: string }) | undefined> {
  const contexts = calls.flatMap(destinationsOf).filter(({ kind }) => kind === "context");
  const [kubeContext, other] = new Set(contexts.map(({ name }) => name));
  if (!cluster || !kubeContext || other !== undefined) return undefined;
  const request = { command: label, cwd, policy: { ...policy, kubeContext }, facts: agentFacts() };
  const assessment = await checkCommand(request);
  return assessment.verdict === "deny" ? undefined : { assessment, kubeContext };
}

async function readEdits(uses: Edit[]): Promise<TextEdit[]> {
  const facts = agentFacts();
  const edits: TextEdit[] = [];
  for (const { path, apply, patch } of uses) {
    if (patch) edits.push({ path, patch });
    if (!apply) continue;
    const [found] = await facts.stat([path]);
    const before = found === "missing" ? "" : await facts.readText(path, MAX_FILE_BYTES);
    if (before !== undefined) edits.push({ path, before, after: apply(before) });
  }
  return edits;
}
