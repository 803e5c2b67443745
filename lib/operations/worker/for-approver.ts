// What is looked into only for a command that a person is asked about.
import { type Assessment, digestSurroundings } from "@/lib/engine/guard";
import { maskText } from "@/lib/engine/secrets";
import type { LoadedStep } from "@/lib/operations/runs";
import { offerUndo } from "@/lib/operations/undo";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { findHeldOpen, machineOf } from "@/lib/platform/machines";
import type { StoredAssessment } from "@/lib/policy/assessment";

/** What an approval is bound to besides the files and the previews. */
export function readSurroundings(
  { config }: Context,
  host: Host,
  assessment: Assessment,
): Promise<string | undefined> {
  const { facts } = machineOf(host, config);
  const place = { cwd: host.cwd, facts, kubeContext: host.kubeContext ?? undefined };
  return digestSurroundings(assessment, place);
}

export async function adviseApprover(
  ctx: Context,
  host: Host,
  step: LoadedStep,
  assessment: Assessment,
): Promise<Pick<StoredAssessment, "undo" | "heldOpen">> {
  const deleted = assessment.affected.filter(({ change }) => change === "delete");
  // Open files are found only on this machine.
  const heldOpen = host.kind === "ssh" ? [] : await findHeldOpen(deleted.map(({ path }) => path));
  const wishes = await ctx.db.approval.count({ where: { stepId: step.id, keepCopy: true } });
  return {
    undo: await offerUndo(
      machineOf(host, ctx.config).files,
      ctx.config.dataDir,
      assessment,
      wishes > 0,
    ),
    heldOpen: heldOpen.map((path) => maskText(path)),
  };
}
