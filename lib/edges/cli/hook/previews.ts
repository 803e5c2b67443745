// Previews of a call, made on the agent's machine, as only that can see its files and clusters.
import { checkCommand } from "@/lib/engine/guard";
import { maskCommand } from "@/lib/engine/secrets";
import { destinationsOf } from "@/lib/engine/shell";
import { askPreviews, type Previews, type TextEdit } from "@/lib/policy/previews";
import { findDataDir } from "../data-dir";
import { agentFacts } from "../here";
import type { Edit } from "./actions";
import type { Checked } from "./check-call";
import type { ToolCall } from "./input";

const MAX_FILE_BYTES = 1_000_000;

export async function previewCall(call: ToolCall, checked: Checked): Promise<Previews> {
  const { action, cwd, label } = call;
  const pinned = checked.assessment.verdict === "ask" ? await pinContext(call, checked) : undefined;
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
    assessment: pinned?.assessment ?? { ...checked.assessment, cluster: undefined },
    // A denied edit may be aimed at a file that nobody is to read.
    edits:
      action.tool === "edit" && checked.assessment.verdict !== "deny"
        ? await readEdits(action.uses)
        : undefined,
  };
  const { summary, ...previews } = await askPreviews(request, maskCommand(label).secrets, {
    isForPerson: true,
  });
  return previews;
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
