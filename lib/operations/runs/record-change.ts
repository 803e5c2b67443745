import type { Step, Tx } from "@/lib/platform/db";
import { readAssessment } from "@/lib/policy/assessment";

/** Enters a command in the change report, unless it only reads. Call it when the command is let go. */
export async function recordChange(tx: Tx, stepId: Step["id"], at: Date): Promise<void> {
  const { readOnly, assessmentDigest, run } = await tx.step.findUniqueOrThrow({
    where: { id: stepId },
    select: {
      readOnly: true,
      assessmentDigest: true,
      run: { select: { host: { select: { id: true, kind: true } } } },
    },
  });
  if (readOnly) return;
  const { whereabouts, reasons = [] } = assessmentDigest
    ? await readAssessment(tx, assessmentDigest)
    : {};
  const names = whereabouts?.environments ?? [];
  const isInWorkspace = names.length === 0 && reasons.some(({ code }) => code === "in_workspace");
  const isProduction =
    run.host.kind !== "practice" && (whereabouts?.isProduction ?? (isInWorkspace ? false : null));
  const environments = names.length > 0 ? ` ${names.join(" ")} ` : null;
  const change = { at, hostId: run.host.id, isProduction, environments };
  await tx.change.upsert({ where: { stepId }, create: { stepId, ...change }, update: change });
}
